// SPDX-License-Identifier: MIT
/*
 * The kernel's log as /dev/kmsg gives it, with the time in microseconds:
 *
 *	LEVEL,SEQUENCE,TIME,FLAGS[,...];MESSAGE
 */
#include "logs.h"

static bool kmsg_match(struct slice row, struct number *number)
{
	const char *p = row.start;

	for (int i = 0; i < 2; i++) {
		const char *last = skip_digits(p, row.end);

		if (last == p || last == row.end || *last != ',')
			return false;
		p = last + 1;
	}
	if (!find_leading_number((struct slice){ p, row.end }, number) ||
	    number->text.start != p)
		return false;
	p = number->text.end;
	return row.end - p >= 3 && p[0] == ',' &&
	       (p[1] == '-' || p[1] == 'c' || p[1] == '+') &&
	       (p[2] == ';' ||
		starts_with((struct slice){ p + 2, row.end }, ",caller="));
}

static void kmsg_recognise(struct import *in, struct slice row,
			   struct guess *guess)
{
	struct number number;

	if (kmsg_match(row, &number))
		guess->likeness = LIKENESS_EXACT;
}

static int kmsg_read_row(struct import *in, struct slice row, struct item *item)
{
	/* The kernel stamps its messages with the scheduler clock, as both do. */
	static const struct clock_clue printk = {
		"the kernel's log is in the clock",
		DOMAIN(RAWCLOCK_PERF),
		{ DOMAIN(RAWCLOCK_FTRACE) }
	};
	struct stamp *stamp = item->stamps;
	struct number number;

	if (!kmsg_match(row, &number))
		return ROW_STAMPLESS;
	if (!in->text.seen_stamp)
		import_suggest_clock(in, row.start, &printk);
	stamp_set_number(stamp, number.text, SCALE_MICROSECONDS);
	item->count = 1;
	if (import_read_number(in, stamp->text, stamp->scale, &stamp->value))
		return -1;
	return ROW_EVENT;
}

/* A record may go on with rows such as " SUBSYSTEM=pci". */
static bool kmsg_is_filler(struct slice row)
{
	return starts_with(row, " ");
}

static int kmsg_read(struct import *in)
{
	return log_read(in, NULL, kmsg_read_row, kmsg_is_filler);
}

const struct format kmsg_format = {
	.name = "kmsg",
	.summary = "the records of /dev/kmsg",
	.clock = DOMAIN(RAWCLOCK_PERF),
	.advice = "as /dev/kmsg gives them",
	.recognise_row = kmsg_recognise,
	.read = kmsg_read,
};
