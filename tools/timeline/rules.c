// SPDX-License-Identifier: MIT
/* The rules that convert and merge share. */
#include <stdio.h>

#include "origin.h"

#define NOT_FOR_TICKS                                           \
	(INPUT_BIT(INPUT_UNIT) | INPUT_BIT(INPUT_TIME_FORMAT) | \
	 INPUT_BIT(INPUT_OFFSET))

const char *rules_check_options(const struct input_options *options,
				const struct domain *from)
{
	if (from->counts_ticks && options->given & NOT_FOR_TICKS)
		return "--unit, --time-format and --offset do not apply to ticks";
	return NULL;
}

static void take_off(int64_t *value, int64_t offset)
{
	if (__builtin_sub_overflow(*value, offset, value))
		*value = offset > 0 ? INT64_MIN : INT64_MAX;
}

struct import_options rules_for_importer(const struct input_options *options,
					 const struct domain *from,
					 const struct timeline *timeline,
					 const struct history *log)
{
	struct import_options result = { *options, from,
					 .ticks = from && from->counts_ticks };
	struct clock_scope *scope = &result.scope;

	if (timeline)
		*scope = timeline_scope(timeline);
	scope_add_origin(scope, log, from ? from->axis : RAWCLOCK_REALTIME);
	for (int i = 0; i < scope->count; i++) {
		take_off(&scope->ranges[i].first, options->offset);
		take_off(&scope->ranges[i].last, options->offset);
	}
	return result;
}

bool conversion_refuse(struct conversion *c, const char *cause,
		       const char *more)
{
	snprintf(c->cause, sizeof(c->cause), "%s%s", cause, more);
	return false;
}
