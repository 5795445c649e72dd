// SPDX-License-Identifier: MIT
/* rawclock now: one clock, one integer. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/domain.h"
#include "command.h"

static const char help[] =
	"Usage: rawclock now [--clock DOMAIN]\n"
	"Print one of the host's clocks, in nanoseconds.\n"
	"\n"
	"  -c, --clock DOMAIN   " DOMAIN_NAMES "\n"
	"                       (default: raw)\n"
	"\n"
	"Any letter case will do, and names such as CLOCK_MONOTONIC_RAW or boot.\n";

static int print_time(const struct rawclock *clock, enum rawclock_domain domain)
{
	uint64_t ns;
	int err = rawclock_gettime(clock, domain, &ns);

	if (err == -EOPNOTSUPP && domain >= RAWCLOCK_PERF &&
	    rawclock_source(clock) == RAWCLOCK_SOURCE_COUNTER)
		return cli_fail(
			"the served page lacks the %s clock, for which its publisher needs %s; see 'rawclock status'",
			axis_name(domain), domain_permission(domain));
	if (err == -EOPNOTSUPP && domain < RAWCLOCK_PERF)
		return cli_fail(
			"in a sandbox such as gVisor, a served page could only estimate the %s clock; load the rawclock module on the host",
			axis_name(domain));
	if (err)
		return cli_fail("cannot read the %s clock: %s",
				axis_name(domain), rawclock_strerror(err));
	if (rawclock_source(clock) == RAWCLOCK_SOURCE_ALIAS)
		cli_warn("the module is disabled: this is the local %s clock",
			 axis_name(domain == RAWCLOCK_RAW ? RAWCLOCK_MONOTONIC :
							    domain));
	printf("%" PRIu64 "\n", ns);
	return EXIT_SUCCESS;
}

int verb_now(int argc, char **argv)
{
	static const struct option options[] = { { "clock", 1, 0, 'c' }, {} };
	enum rawclock_domain domain = RAWCLOCK_RAW;
	struct rawclock *clock;
	int status;

	while (cli_option(argc, argv, "c:", options, help) != -1)
		if (domain_parse(optarg, &domain))
			return cli_usage("unknown clock '%s'; there are %s",
					 optarg, DOMAIN_NAMES);
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);

	clock = cli_open(open_flags());
	if (!clock)
		return EXIT_FAILURE;
	status = print_time(clock, domain);
	rawclock_close(clock);
	return status;
}
