// SPDX-License-Identifier: MIT
/* Parse the options of an input. */
#include <strings.h>

#include "common/decimal.h"
#include "date-layout.h"
#include "options.h"
#include "format.h"

static const char *const units[] = { "ns", "us", "ms", "s" };

int unit_parse(const char *name)
{
	for (int scale = 0; scale <= SCALE_SECONDS; scale += 3)
		if (!strcasecmp(name, unit_name(scale)))
			return scale;
	return -1;
}

const char *unit_name(int scale)
{
	return units[scale / 3];
}

const char *input_option_name(enum input_option option)
{
	static const struct option longs[] = { INPUT_LONG_OPTIONS };

	return longs[option - INPUT_FROM].name;
}

static int set_format(struct input_options *options, const char *name,
		      struct report *report)
{
	struct buffer known = {};

	options->format = format_find(name);
	if (options->format || !strcasecmp(name, "auto"))
		return 0;
	format_list_names(&known);
	report_error(report, "unknown format '%s'; use %s", name,
		     known.data ?: "another");
	buffer_free(&known);
	return -1;
}

static int set_fields(struct input_options *options, const char *list,
		      struct report *report)
{
	const char *name = list;

	options->fields = list;
	for (int i = 0; i < INPUT_MAX_FIELDS; i++) {
		size_t length = strcspn(name, ",");

		if (strspn(name, "0 ") == length)
			return report_error(
				report,
				"--field takes names, or numbers from 1, and not '%s'",
				list);
		if (!name[length])
			return 0;
		name += length + 1;
	}
	return report_error(report, "--field takes at most %d fields",
			    INPUT_MAX_FIELDS);
}

static int set_unit(struct input_options *options, const char *name,
		    struct report *report)
{
	options->unit = unit_parse(name);
	if (options->unit >= 0)
		return 0;
	return report_error(report, "unknown unit '%s'; use s, ms, us or ns",
			    name);
}

static int set_time_format(struct input_options *options, const char *layout,
			   struct report *report)
{
	const char *fault = date_check_layout(layout);

	options->time_format = layout;
	return fault ? report_error(report, "--time-format %s", fault) : 0;
}

static int set_zone(struct input_options *options, const char *text,
		    struct report *report)
{
	struct slice all = slice_of(strcasecmp(text, "UTC") ? text : "UTC");
	struct zone zone;

	/* UTC+1 is an hour east for most people, and an hour west in TZ. */
	if (zone_read(all, &zone) != all.end || zone.kind != ZONE_OFFSET ||
	    (is_alpha(*text) && zone.offset))
		return report_error(
			report,
			"--zone takes UTC, or an offset such as +01:00 for an hour east, and not '%s'",
			text);
	options->zone.offset = (int32_t)zone.offset;
	return 0;
}

static int set_offset(struct input_options *options, const char *text,
		      struct report *report)
{
	const char *number = text + (text[0] == '+' && text[1] != '-');

	if (!decimal_parse(number, strchr(number, '\0'), SCALE_SECONDS,
			   &options->offset))
		return 0;
	return report_error(
		report,
		"--offset takes seconds with at most nine decimals, and not '%s'",
		text);
}

int input_options_set(struct input_options *options, enum input_option option,
		      const char *value, struct report *report)
{
	if (input_has(options, option) && option == INPUT_FIELD)
		return report_error(
			report,
			"give --field once, with commas between the fields");
	if (input_has(options, option) && option != INPUT_SKIP)
		report_warning(report,
			       "warning: --%s %s replaces an earlier --%s",
			       input_option_name(option), value,
			       input_option_name(option));
	options->given |= INPUT_BIT(option);
	switch (option) {
	case INPUT_FORMAT:
		return set_format(options, value, report);
	case INPUT_FIELD:
		return set_fields(options, value, report);
	case INPUT_UNIT:
		return set_unit(options, value, report);
	case INPUT_ZONE:
		return set_zone(options, value, report);
	case INPUT_OFFSET:
		return set_offset(options, value, report);
	case INPUT_TIME_FORMAT:
		return set_time_format(options, value, report);
	case INPUT_FROM:
		options->from = value;
		return 0;
	default:
		return 0;
	}
}
