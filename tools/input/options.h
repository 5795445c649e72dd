/* SPDX-License-Identifier: MIT */
/*
 * What a user can say about one input. Every verb that reads traces takes the
 * same options, so they are listed, described and parsed here.
 */
#ifndef INPUT_OPTIONS_H
#define INPUT_OPTIONS_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/report.h"
#include "scope.h"

/* The most timestamps that --field can name. */
#define INPUT_MAX_FIELDS 8

/* What getopt_long() returns for each. They lie above all letters. */
enum input_option {
	INPUT_FROM = 0x100,
	INPUT_FORMAT,
	INPUT_FIELD,
	INPUT_UNIT,
	INPUT_TIME_FORMAT,
	INPUT_ZONE,
	INPUT_OFFSET,
	INPUT_SKIP,
	INPUT_OPTIONS_END,
};

#define INPUT_BIT(option) (1U << ((option)-INPUT_FROM))

/* The options that only some formats take. */
#define INPUT_FIELD_OPTIONS                               \
	(INPUT_BIT(INPUT_FIELD) | INPUT_BIT(INPUT_UNIT) | \
	 INPUT_BIT(INPUT_TIME_FORMAT))

/* The entries for a verb's array of struct option. */
/* clang-format off */
#define INPUT_LONG_OPTIONS						\
	{ "from", required_argument, NULL, INPUT_FROM },		\
	{ "format", required_argument, NULL, INPUT_FORMAT },		\
	{ "field", required_argument, NULL, INPUT_FIELD },		\
	{ "unit", required_argument, NULL, INPUT_UNIT },		\
	{ "time-format", required_argument, NULL, INPUT_TIME_FORMAT },	\
	{ "zone", required_argument, NULL, INPUT_ZONE },		\
	{ "offset", required_argument, NULL, INPUT_OFFSET },		\
	{ "skip", no_argument, NULL, INPUT_SKIP }

#define INPUT_OPTIONS_HELP \
	"      --from DOMAIN     the clock of the input\n" \
	"      --format FORMAT   the format of the input; detected unless named\n" \
	"      --field F[,F...]  the keys or columns that hold the times, by name, or by\n" \
	"                        number from 1\n" \
	"      --unit UNIT       the numbers count s, ms, us or ns\n" \
	"      --time-format FMT the layout of the dates, as for strptime(3), with %f for\n" \
	"                        the decimals of the second\n" \
	"      --zone ZONE       the zone of dates that name none: UTC, or such as +01:00\n" \
	"      --offset SECONDS  add this to each time before it is converted\n" \
	"      --skip            leave out the events that cannot be converted\n"
/* clang-format on */

/**
 * struct input_options - the options of one input; all zeros if it has none
 * @given: INPUT_BIT() of each option that was given; --skip has nothing else
 * @from: the domain, as it was typed, or NULL
 * @format: the format, or NULL to detect it
 * @fields: the list after --field, or NULL
 * @unit: the numbers count 10^@unit nanoseconds, if --unit was given
 * @time_format: the layout of dates, or NULL
 * @zone: the zone of dates, if --zone was given
 * @offset: the nanoseconds to add to each timestamp
 */
struct input_options {
	unsigned int given;
	const char *from;
	const struct format *format;
	const char *fields;
	int unit;
	const char *time_format;
	struct scope_zone zone;
	int64_t offset;
};

static inline bool input_has(const struct input_options *options,
			     enum input_option option)
{
	return options->given & INPUT_BIT(option);
}

/* The name of @option, without its dashes. */
const char *input_option_name(enum input_option option);

/*
 * Store the @value of @option, which must outlive @options. A repeated option
 * gets a warning. Returns 0, or -1 with the cause of wrong usage in @report.
 */
int input_options_set(struct input_options *options, enum input_option option,
		      const char *value, struct report *report);

/* The power of ten of nanoseconds that "s", "ms", "us" or "ns" is, or -1. */
int unit_parse(const char *name);

/* The reverse, for a @scale of 0, 3, 6 or 9. */
const char *unit_name(int scale);

#endif /* INPUT_OPTIONS_H */
