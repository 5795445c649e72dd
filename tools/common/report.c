// SPDX-License-Identifier: MIT
/* How the layers below the verbs tell of trouble. */
#include <stdarg.h>
#include <stdio.h>

#include "report.h"

int report_error(struct report *report, const char *format, ...)
{
	va_list args;

	if (*report->error)
		return -1;
	va_start(args, format);
	vsnprintf(report->error, sizeof(report->error), format, args);
	va_end(args);
	return -1;
}

int report_no_memory(struct report *report)
{
	return report_error(report, "out of memory");
}

void report_warning(struct report *report, const char *format, ...)
{
	char text[REPORT_SIZE];
	va_list args;

	if (!report->warn)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	report->warn(report->context, text);
}

void report_keep(void *kept, const char *text)
{
	buffer_add(kept, text, strlen(text) + 1);
}

void report_replay(struct report *report, const struct buffer *kept)
{
	for (size_t at = 0; at < kept->length;
	     at += strlen(kept->data + at) + 1)
		report_warning(report, "%s", kept->data + at);
}
