// SPDX-License-Identifier: MIT
/* rawclock check: does a plain clock_gettime() get the host's raw clock? */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "common/host.h"
#include "command.h"
#include "handle.h"
#include "probe/probe.h"

#define COUNTER_TRIES 200

static const char help[] =
	"Usage: rawclock check [--pid PID]\n"
	"Test whether clock_gettime(CLOCK_MONOTONIC_RAW), called by a dynamic program\n"
	"of this image with this environment, gets the host's raw clock, under each\n"
	"libc of the image. If not, show by how much it is off, the likely cause and\n"
	"the fix. If so, say which programs are not covered.\n"
	"\n"
	"  --pid PID   instead, test whether a running process has the shim and a\n"
	"              page that gives the time\n"
	"\n"
	"Where the shim is not in " PRELOAD_LIST
	", test a container's set-up with:\n"
	"rawclock run -- rawclock check\n"
	"\n"
	"Exit status: 0 only if the test passes.\n";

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

	if (report->shim_is_first && report->foreign_counter)
		return found(why, "mount the shim of this command's release",
			     "the shim reads this sandbox's counter");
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
	if (shim_is_listed() && strstr(report->provider, "musl"))
		return found(why, "name the shim in LD_PRELOAD, or " USE_RUN,
			     "no shim: musl ignores " PRELOAD_LIST);
	if (shim_is_listed())
		return found(why, "mount the shim at that path, or " USE_RUN,
			     "no shim: " PRELOAD_LIST
			     " names it, but it did not load");
	if (!is_libc(report->provider))
		return found(why, USE_RUN,
			     "no shim, and another preload takes the call: %s",
			     report->provider);
	return found(why, USE_RUN, "no shim is loaded");
}

static int fail(const struct finding *why)
{
	printf("cause: %s\nfix:   %s\n", why->what, why->fix);
	return EXIT_FAILURE;
}

/* Also say why the process @pid, or this one if it is 0, needs the shim. */
static int fail_in(pid_t pid, const struct finding *why)
{
	if (host_timens_offsets(pid).monotonic)
		printf("cause: a time namespace shifts the local raw clock\n");
	else if (in_gvisor())
		printf("cause: gVisor has a raw clock of its own, usually an alias of its CLOCK_MONOTONIC\n");
	return fail(why);
}

static int cannot_tell(const struct finding *why)
{
	printf("FAIL:  cannot compare CLOCK_MONOTONIC_RAW with the host's\n");
	return fail_in(0, why);
}

/* Returns EXIT_SUCCESS, and prints nothing, if the program had the host's clock. */
static int judge(const struct probe_report *report, const char *loader,
		 bool is_second)
{
	char text[SECONDS_SIZE];
	struct finding why;

	if (report->error) {
		found(&why, "see 'rawclock status'",
		      "reading a clock fails: %s",
		      rawclock_strerror(report->error));
		return cannot_tell(&why);
	}
	if (!report->offset)
		return EXIT_SUCCESS;

	printf("FAIL:  CLOCK_MONOTONIC_RAW is off the host's by %s s%s%s\n",
	       seconds(text, report->offset),
	       is_second ? " in the programs of this image's other loader, " :
			   "",
	       is_second ? loader : "");
	if (loader)
		find_cause(report, &why);
	else
		found(&why, "link the program with librawclock",
		      "this image has no dynamic loader, so no shim can load");
	return fail_in(0, &why);
}

/* We are static, so @own is what every program gets that the shim does not reach. */
static void say_what_is_covered(const struct probe_report *own,
				bool through_shim)
{
	char text[SECONDS_SIZE];

	printf("ok: CLOCK_MONOTONIC_RAW is the host's, %s\n",
	       through_shim ? "through the shim" : "with no need for the shim");
	printf("note:  the shim does not cover static, Go and 32-bit programs%s; their raw clock is ",
	       shim_is_listed() ? "" : ", or setuid ones");
	if (own->offset)
		printf("off the host's by %s s\n", seconds(text, own->offset));
	else
		printf("the host's here without it\n");
}

static int check_page(const char *path)
{
	const char *loaders[PROBE_MAX_LOADERS], *untested = NULL;
	size_t count = probe_loaders(loaders);
	struct probe_report own = {}, first = {}, other;
	struct finding why;

	probe_measure(path, &own);
	/* With no loader, every program here is static, as we are. */
	if ((!count || own.error) && judge(&own, NULL, false))
		return EXIT_FAILURE;
	for (size_t i = 0; i < count; i++) {
		struct probe_report *report = i ? &other : &first;
		const char *trouble = probe_run(loaders[i], path, report);

		/* A second loader may be a stub, which runs only programs on a disk. */
		if (trouble && i) {
			untested = loaders[i];
		} else if (trouble) {
			found(&why,
			      "look for a broken preload, or a policy against executing memory files",
			      "a test program did not run under %s: %s",
			      loaders[i], trouble);
			return cannot_tell(&why);
		} else if (judge(report, loaders[i], i)) {
			return EXIT_FAILURE;
		}
	}
	say_what_is_covered(&own, first.shim_is_first);
	if (untested)
		printf("note:  this test does not cover the programs of %s, under which it did not run\n",
		       untested);
	return EXIT_SUCCESS;
}

/*
 * The probe takes the library's time for the host's. That holds only if the
 * library asks the module, or if this sandbox's counter is the host's. So look
 * harder than rawclock_open() can afford to.
 */
static int check_clock(const struct rawclock *clock,
		       const struct rawclock_info *info)
{
	int64_t ahead = 0;
	int count = rawclock_count_disagreements(clock, COUNTER_TRIES, &ahead);
	bool foreign = info->flags & RAWCLOCK_INFO_FOREIGN_COUNTER;
	char text[SECONDS_SIZE];
	struct finding why;
	int status;

	seconds(text, ahead);
	if (count && !foreign) {
		printf("FAIL:  the mapped page is off the module's answer by %s s, in %d of %d reads\n",
		       text, count, COUNTER_TRIES);
		found(&why, USE_HOST_COUNTER,
		      "this sandbox's counter is not the host's, and programs may not notice that when they start");
		return fail(&why);
	}
	status = check_page(info->path);
	if (foreign)
		printf("note:  this sandbox's counter is off the host's by %s s, so each read asks the module by a system call\n",
		       text);
	else if (info->flags & RAWCLOCK_INFO_SERVED && in_gvisor())
		printf("note:  with a served page, nothing shows whether this sandbox's counter is the host's; on gVisor's KVM platform it may not be\n");
	return status;
}

static int check_here(void)
{
	struct rawclock_info info;
	struct finding why;
	struct rawclock *clock = open_page(&info, &why);
	int status;

	if (!clock || page_is_not_host(clock, &why)) {
		status = cannot_tell(&why);
	} else if (publisher_has_stopped(&info, &why) ||
		   served_page_is_abandoned(&info, &why)) {
		printf("FAIL:  a served page has no publisher\n");
		status = fail(&why);
	} else {
		status = check_clock(clock, &info);
	}
	rawclock_close(clock);
	return status;
}

static int check_process(const char *text)
{
	struct finding why;
	char *end;
	long pid = strtol(text, &end, 10);

	if (*end || pid <= 0 || pid > INT_MAX)
		return cli_usage("--pid needs a process's number, not '%s'",
				 text);
	if (process_has_clock((pid_t)pid, &why)) {
		printf("ok: process %ld has the shim and the page\n", pid);
		return EXIT_SUCCESS;
	}
	printf("FAIL:  process %ld does not show the shim and a live page\n",
	       pid);
	return fail_in((pid_t)pid, &why);
}

int verb_check(int argc, char **argv)
{
	static const struct option options[] = { { "pid", 1, 0, 'p' }, {} };
	const char *pid = NULL;

	while (cli_option(argc, argv, "", options, help) != -1)
		pid = optarg;
	if (optind < argc)
		return cli_usage("unexpected argument '%s'", argv[optind]);
	return pid ? check_process(pid) : check_here();
}
