// SPDX-License-Identifier: MIT
/*
 * The module's page is best, because the module sees every event. A private page
 * comes next: it can poll more often than `serve`, and lasts as long as we do.
 * A served page is for a sandbox, or for a clock that only its publisher may read.
 */
#include <errno.h>

#include "live.h"
#include "message.h"

static uint32_t absent_in(const struct rawclock *clock)
{
	struct rawclock_snapshot snapshot = { 0 };

	rawclock_snapshot_latest(clock, &snapshot);
	return snapshot.flags &
	       (RAWCLOCK_SNAPSHOT_NO_PERF | RAWCLOCK_SNAPSHOT_NO_FTRACE);
}

static void improve_on_served(struct live_page *live,
			      struct poll_options options)
{
	uint32_t unwanted = options.with_ftrace ? 0 :
						  RAWCLOCK_SNAPSHOT_NO_FTRACE;
	struct report ignored = { 0 };
	struct private_page *own = private_page_start(options, &ignored);

	if (!own || absent_in(private_page_clock(own)) &
			    ~(absent_in(live->shared) | unwanted)) {
		private_page_stop(own);
		return;
	}
	live->own = own;
	live->clock = private_page_clock(own);
}

static const char *what_is_absent(const struct live_page *live,
				  bool with_ftrace)
{
	uint32_t absent = absent_in(live->clock);
	bool perf = absent & RAWCLOCK_SNAPSHOT_NO_PERF;

	if (with_ftrace && absent & RAWCLOCK_SNAPSHOT_NO_FTRACE)
		return perf ? ", except perf's and ftrace's, which need root" :
			      ", except ftrace's, which needs write access to tracefs";
	return perf ? ", except perf's, which needs CAP_PERFMON" : "";
}

static int do_without(struct live_page *live, int error,
		      struct poll_options options, struct report *report)
{
	struct rawclock_diagnosis why = rawclock_diagnose(NULL, error);
	struct report refusal = { 0 };
	char text[PATH_MAX + 512];

	/* Any other error is about a file that the user should look into. */
	if (error == ENOENT || error == ETIME || error == ENOLINK)
		live->own = private_page_start(options, &refusal);
	if (!live->own)
		return report_error(
			report, "%s%s%s",
			rawclock_explain(NULL, error, text, sizeof(text)),
			*refusal.error ?
				". Following the kernel directly fails too: " :
				"",
			refusal.error);
	live->clock = private_page_clock(live->own);
	live->is_polled = true;
	report_warning(report,
		       "%s%s: %s; following the kernel's clocks directly%s",
		       why.path, why.origin, why.cause,
		       what_is_absent(live, options.with_ftrace));
	return 0;
}

int live_page_open(struct live_page *live, struct poll_options options,
		   struct report *report)
{
	struct rawclock_info info = { 0 };

	*live = (struct live_page){ .shared = rawclock_open(NULL, 0) };
	if (!live->shared)
		return do_without(live, errno, options, report);
	live->clock = live->shared;
	rawclock_info(live->shared, &info);
	if (!(info.flags & RAWCLOCK_INFO_SERVED))
		return 0;
	/* Such a page still gives the time here, but no snapshots of its own. */
	if (info.reason)
		return do_without(live,
				  info.reason == RAWCLOCK_REASON_EXPIRED ?
					  ETIME :
					  ENOLINK,
				  options, report);
	live->is_polled = true;
	improve_on_served(live, options);
	return 0;
}

void live_page_close(struct live_page *live)
{
	private_page_stop(live->own);
	rawclock_close(live->shared);
}
