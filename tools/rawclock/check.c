// SPDX-License-Identifier: MIT
/* rawclock check: does a plain clock_gettime() get the host's raw clock? */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "common/host.h"
#include "command.h"
#include "probe/probe.h"

#define USE_RUN "start the program with 'rawclock run -- COMMAND'"

static const char help[] =
	"Usage: rawclock check\n"
	"Test whether clock_gettime(CLOCK_MONOTONIC_RAW), called by a dynamic program\n"
	"of this image with this environment, gets the host's raw clock. If not, show\n"
	"by how much it is off, the likely cause and the fix.\n"
	"\n"
	"To test a container's set-up: rawclock run -- rawclock check\n"
	"\n"
	"Exit status: 0 only if it gets the host's raw clock.\n";

/* Every gVisor claims to be a kernel that was built at this moment. */
static bool in_gvisor(void)
{
	struct utsname kernel;

	return !uname(&kernel) &&
	       (strstr(kernel.version, "Sun Jan 10 15:06:54 PST 2016") ||
		strstr(kernel.release, "gvisor"));
}

static bool is_libc(const char *path)
{
	const char *name = basename(path);

	return !*name || !strncmp(name, "libc.", 5) ||
	       !strncmp(name, "ld-musl-", 8);
}

static bool find_cause(const struct probe_report *report, struct finding *why)
{
	const char *list = getenv("LD_PRELOAD");

	if (report->shim_is_first)
		return found(
			why, "see its message above, and 'rawclock status'",
			"the shim is loaded, but it could not open the page");
	if (report->has_shim)
		return found(why,
			     "put the shim first in LD_PRELOAD, or " USE_RUN,
			     "another preload is in front of the shim: %s",
			     report->provider);
	if (list && strstr(list, SHIM_NAME))
		return found(
			why, "mount the shim at that path, or " USE_RUN,
			"no shim: LD_PRELOAD names it, but it did not load");
	if (!is_libc(report->provider))
		return found(why, USE_RUN,
			     "no shim, and another preload takes the call: %s",
			     report->provider);
	return found(why, USE_RUN, "no shim is loaded");
}

static int fail(const struct finding *why)
{
	if (host_timens_offsets(0).monotonic)
		printf("cause: a time namespace shifts the local raw clock\n");
	else if (in_gvisor())
		printf("cause: gVisor has a raw clock of its own, usually an alias of its CLOCK_MONOTONIC\n");
	printf("cause: %s\nfix:   %s\n", why->what, why->fix);
	return EXIT_FAILURE;
}

static int cannot_tell(const struct finding *why)
{
	printf("FAIL:  cannot compare CLOCK_MONOTONIC_RAW with the host's\n");
	return fail(why);
}

static int judge(const struct probe_report *report, bool dynamic)
{
	char text[SECONDS_SIZE];
	struct finding why;

	if (report->error) {
		found(&why, "see 'rawclock status'",
		      "reading a clock fails: %s",
		      rawclock_strerror(report->error));
		return cannot_tell(&why);
	}
	if (!report->offset) {
		printf("ok: CLOCK_MONOTONIC_RAW is the host's, %s\n",
		       report->shim_is_first ? "through the shim" :
					       "with no need for the shim");
		return EXIT_SUCCESS;
	}

	printf("FAIL:  CLOCK_MONOTONIC_RAW is off the host's by %s s\n",
	       seconds(text, report->offset));
	if (dynamic)
		find_cause(report, &why);
	else
		found(&why, "link the program with librawclock",
		      "this image has no dynamic loader, so no shim can load");
	return fail(&why);
}

static int check_page(const char *path)
{
	const char *loader = probe_loader();
	struct probe_report report = {};
	const char *trouble = NULL;
	struct finding why;

	/* With no loader, every program here is static, as we are. */
	if (loader)
		trouble = probe_run(loader, path, &report);
	else
		probe_measure(path, &report);
	if (!trouble)
		return judge(&report, loader);

	found(&why,
	      "look for a broken preload, or a policy against executing memory files",
	      "a test program did not run under %s: %s", loader, trouble);
	return cannot_tell(&why);
}

int verb_check(int argc, char **argv)
{
	struct rawclock_info info;
	struct rawclock *clock;
	struct finding why;
	int status;

	cli_option(argc, argv, "", NULL, help);
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);

	clock = open_page(&info, &why);
	if (!clock || page_is_not_host(clock, &why))
		status = cannot_tell(&why);
	else
		status = check_page(info.path);
	rawclock_close(clock);
	return status;
}
