// SPDX-License-Identifier: MIT
/* Where spans come from: a clock log, a Go trace or the live page. */
#include <stdlib.h>
#include <sys/stat.h>

#include "common/cli.h"
#include "source.h"

const char *axis_name(int axis)
{
	static const char *const names[] = { "go", "nsys", "cycles" };

	return axis < DOMAIN_COUNT ? domain_name(axis) :
				     names[axis - DOMAIN_COUNT];
}

static void close_file(struct source *source)
{
	if (source->in.file)
		fclose(source->in.file);
	source->in.file = NULL;
}

static int read_go(struct source *source)
{
	int err = go_read(&source->in, &source->go);

	close_file(source);
	if (err)
		return -1;
	source->axes = axes_of_go(&source->go);
	if (source->go.version < GO_SNAPSHOTS_SINCE)
		cli_warn(
			"warning: %s: a Go 1.%d trace lacks clock snapshots, which came with Go 1.%d, and so has no realtime; %s",
			source->path, source->go.version, GO_SNAPSHOTS_SINCE,
			source->axes & AXIS_BIT(RAWCLOCK_MONOTONIC) ?
				"its ticks are taken for monotonic / 64" :
				"its ticks follow no known clock");
	return 0;
}

int source_open_go(struct source *source, const char *path)
{
	*source = (struct source){ .path = path };
	return infile_open(&source->in, path) ? -1 : read_go(source);
}

int source_open(struct source *source, const char *path)
{
	*source = (struct source){ .path = path, .axes = AXES_HOST };
	if (path) {
		if (infile_open(&source->in, path))
			return -1;
		return go_detect(&source->in) ? read_go(source) : 0;
	}
	source->clock = cli_open(0);
	if (!source->clock) {
		cli_warn("without --log LOG, conversion needs the live page");
		return -1;
	}
	return 0;
}

static int walk_live(const struct source *source, const struct span_sink *sink)
{
	struct sample now = { 0 };
	int err = rawclock_snapshot_fresh(source->clock, &now.snapshot,
					  &now.line);

	if (err) {
		cli_warn("no snapshot of the clocks: %s",
			 rawclock_strerror(err));
		return -1;
	}
	spans_of_live(&now, sink);
	return 0;
}

/* A log is never held in memory, so a second walk reads it again. */
static int reopen(struct source *source)
{
	struct stat status;

	if (!stat(source->path, &status) && !S_ISREG(status.st_mode)) {
		cli_warn(
			"%s: with go= or nsys= the log is read twice, so it must be a regular file",
			source->path);
		return -1;
	}
	if (infile_open(&source->in, source->path))
		return -1;
	source->in.quiet = true;
	return 0;
}

int source_walk(struct source *source, const struct span_sink *sink)
{
	int err;

	if (source->clock)
		return walk_live(source, sink);
	if (source->go.count) {
		spans_of_go(&source->go, sink);
		return 0;
	}
	if (source->walked && reopen(source))
		return -1;
	source->walked = true;
	err = spans_of_log(&source->in, sink);
	close_file(source);
	return err;
}

int source_require(const struct source *source, int axis)
{
	if (source->axes & AXIS_BIT(axis))
		return 0;
	cli_warn(
		"%s: this Go trace lacks the %s clock; pass a log from 'rawclock record' as --log, and name the trace as go=FILE",
		source->path, axis_name(axis));
	return -1;
}

void source_close(struct source *source)
{
	close_file(source);
	free(source->go.generations);
	rawclock_close(source->clock);
	*source = (struct source){ 0 };
}
