// SPDX-License-Identifier: MIT
/* Draw the progress line. The cursor is left in its first column. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "common/cli.h"
#include "io/output.h"
#include "progress.h"

#define EVERY_MS 200

void progress_start(struct progress *progress, const char *output)
{
	progress->wanted =
		isatty(STDERR_FILENO) &&
		!(output_is_standard(output) && isatty(STDOUT_FILENO));
}

void progress_show(struct progress *progress, const char *doing, int percent,
		   uint64_t amount, const char *unit)
{
	char text[80], share[16] = "";
	struct timespec now;
	int64_t ms;

	if (!progress->wanted)
		return;
	clock_gettime(CLOCK_MONOTONIC, &now);
	ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
	if (ms < progress->next_ms)
		return;
	progress->next_ms = ms + EVERY_MS;
	if (percent >= 0)
		snprintf(share, sizeof(share), " %3d%%", percent);
	snprintf(text, sizeof(text), "%s%s %" PRIu64 " %s", doing, share,
		 amount, unit);
	progress->width = fprintf(stderr, "%-*s\r", progress->width, text) - 1;
}

void progress_clear(struct progress *progress)
{
	if (progress->width > 0)
		fprintf(stderr, "%*s\r", progress->width, "");
	progress->width = 0;
	progress->next_ms = 0;
}

void progress_warn(void *progress, const char *text)
{
	progress_clear(progress);
	cli_warn("%s", text);
}
