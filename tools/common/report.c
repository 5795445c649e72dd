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
