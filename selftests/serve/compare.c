// SPDX-License-Identifier: GPL-2.0-only
/*
 * compare LOG ORACLE FIRST LAST PERCENT [PAUSE RESUME]
 *
 * Take two clock logs of the same time. Convert the raw times from FIRST to LAST
 * with both, and hold each result to the sum of the two stated bounds. LOG must
 * convert PERCENT of the times that ORACLE does, but may refuse all of those
 * from PAUSE to RESUME.
 */
#include <err.h>
#include <inttypes.h>

#include <kselftest.h>

#include "common/domain.h"
#include "timeline/domain-spec.h"

#define STEP_NS 1700000

static struct report report;
static long least_percent;
static int64_t pause_at, resume_at;

/* One timeline for each value, so that the bound is that value's own. */
static int convert(const struct history *log, int domain, int64_t *value,
		   uint64_t *bound)
{
	struct domain_spec from, to;
	struct timeline *timeline;
	int refusal;

	domain_spec_parse(&from, "raw", &report);
	domain_spec_parse(&to, axis_name(domain), &report);
	timeline = timeline_open(log, &from, &to, &report);
	if (!timeline)
		errx(1, "%s", report.error);
	refusal = timeline_convert(timeline, *value, value);
	*bound = timeline_bound(timeline);
	timeline_close(timeline);
	return refusal;
}

static void compare(struct history *const logs[2], int domain, int64_t first,
		    int64_t last)
{
	int known = 0, converted = 0, wrong = 0;
	uint64_t worst = 0;

	for (int64_t raw = first; raw < last; raw += STEP_NS) {
		int64_t ours = raw, theirs = raw;
		uint64_t bounds[2], error;

		if (convert(logs[1], domain, &theirs, &bounds[1]))
			continue;
		if (convert(logs[0], domain, &ours, &bounds[0])) {
			known += raw < pause_at || raw > resume_at;
			continue;
		}
		known++;
		converted++;
		error = llabs(ours - theirs);
		if (error > worst)
			worst = error;
		if (error <= bounds[0] || error - bounds[0] <= bounds[1])
			continue;
		if (!wrong++)
			ksft_print_msg("at %" PRId64 ": %" PRIu64
				       " ns off, with a bound of %" PRIu64 "\n",
				       raw, error, bounds[0]);
	}
	ksft_test_result(!wrong && known &&
				 100L * converted >= least_percent * known,
			 "%s: %d of %d times, at worst %" PRIu64 " ns off\n",
			 axis_name(domain), converted, known, worst);
}

int main(int argc, char **argv)
{
	struct history *logs[2];

	if (argc != 6 && argc != 8)
		errx(2,
		     "usage: compare LOG ORACLE FIRST LAST PERCENT [PAUSE RESUME]");
	if (argc == 8) {
		pause_at = strtoll(argv[6], NULL, 10);
		resume_at = strtoll(argv[7], NULL, 10);
	}
	least_percent = strtol(argv[5], NULL, 10);
	logs[0] = history_load(argv[1], &report);
	logs[1] = history_load(argv[2], &report);
	if (!logs[0] || !logs[1])
		errx(1, "%s", report.error);
	for (int domain = RAWCLOCK_MONOTONIC; domain < DOMAIN_COUNT; domain++)
		compare(logs, domain, strtoll(argv[3], NULL, 10),
			strtoll(argv[4], NULL, 10));
	printf("1..%u\n", ksft_test_num());
	return ksft_get_fail_cnt() > 0;
}
