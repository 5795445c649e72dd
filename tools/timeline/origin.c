// SPDX-License-Identifier: MIT
/* Hold an input's host, boot and time namespace against the clock log. */
#include <fnmatch.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "common/array.h"
#include "domain-spec.h"
#include "origin.h"

/* Two boots whose clocks agree more closely than this are not told apart. */
#define BOOT_SKEW_NS NSEC_PER_SEC

bool origin_is_nameless(const char *name, const char *same)
{
	char pattern[HOST_NAME_SIZE];

	for (const char *end; same; same = *end ? end + 1 : NULL) {
		end = strchrnul(same, ',');
		snprintf(pattern, sizeof(pattern), "%.*s", (int)(end - same),
			 same);
		if (!fnmatch(pattern, name, FNM_CASEFOLD))
			return true;
	}
	/* The kernel says "(none)" until it is given a name. */
	return !*name || is_same_host(name, "localhost") ||
	       !strcmp(name, "(none)");
}

bool origin_is_host(const struct history *log, const char *name,
		    const char *same)
{
	struct utsname here;

	if (origin_is_nameless(name, same))
		return true;
	if (!log)
		return !uname(&here) && is_same_host(name, here.nodename);
	for (; log; log = log->earlier) {
		if (!history_host(log))
			return true;
		for (size_t i = 0; i < log->origin.host_count; i++)
			if (is_same_host(name, log->origin.hosts[i]))
				return true;
	}
	return false;
}

int origin_check_host(struct conversion *c, struct import *in)
{
	bool uses_clocks = timeline_uses_clocks(c->timeline);
	const char *name = in->latest_host;
	char quote[QUOTE_SIZE], ours[QUOTE_SIZE];
	struct utsname here = {};

	in->has_new_host = false;
	if (!c->log && !uses_clocks) {
		c->has_other_host |=
			!origin_is_nameless(name, c->same_hosts) &&
			!origin_is_nameless(in->host, c->same_hosts) &&
			!is_same_host(name, in->host);
		return 0;
	}
	if (origin_is_host(c->log, name, c->same_hosts))
		return 0;
	c->has_other_host = true;
	if (!uses_clocks)
		return 0;
	uname(&here);
	return import_fail_at(
		in, NULL,
		"this names the host %s, but %s %s; name a log of its own host with --log, or if it is a container there, pass its name to --same-host",
		import_quote(quote, slice_of(name)),
		c->log ? "the clock log is from" : "this machine is",
		import_quote(ours,
			     slice_of(history_host(c->log) ?: here.nodename)));
}

static bool has_boot_id(const struct history *log, const char *text)
{
	uint8_t id[LOG_BOOT_ID_SIZE], ours[LOG_BOOT_ID_SIZE];

	for (size_t i = 0; i < sizeof(id); i++)
		id[i] = strtoul((char[]){ text[2 * i], text[2 * i + 1], 0 },
				NULL, 16);
	if (!log)
		return !host_boot_id(ours) || !memcmp(id, ours, sizeof(id));
	for (; log; log = log->earlier)
		if (!log->origin.has_boot_id ||
		    !memcmp(id, log->origin.boot_id, sizeof(id)))
			return true;
	return false;
}

/* Whether the log gives the pair of times that the input states, or one like it. */
static bool has_reference(const struct conversion *c, const struct import *in,
			  int64_t first)
{
	const struct clock_pair *pair = &in->reference;
	int64_t realtime;

	if (timeline_try(c->log, c->from, RAWCLOCK_REALTIME, pair->time,
			 &realtime))
		first = pair->time;
	else if (!timeline_try(c->log, c->from, RAWCLOCK_REALTIME, first,
			       &realtime))
		return true;
	return wide_abs((wide_t)realtime - first -
			((wide_t)pair->realtime - pair->time)) <
	       BOOT_SKEW_NS + wide_abs((wide_t)first - pair->time) / 2000;
}

/* Why the input is not from the log's boot, or NULL. */
static const char *doubt_boot(const struct conversion *c,
			      const struct import *in, int64_t first)
{
	int64_t ignored;

	if (*in->boot && !has_boot_id(c->log, in->boot))
		return "its boot id differs";
	if (in->reference.realtime &&
	    in->suggested_clock == DOMAIN(c->from->axis) &&
	    !has_reference(c, in, first))
		return "the reference time in its header differs";
	/* The conversion lets the live page catch up with a stream. */
	if (!c->log && !timeline_convert(c->timeline, first, &ignored) &&
	    !timeline_covers(c->timeline,
			     (int64_t)wide_max((wide_t)first - BOOT_SKEW_NS,
					       0)))
		return "its first time lies in the future, unless it is on another clock";
	return NULL;
}

/**
 * struct shift_choice - the time namespaces that an input may be from
 * @count: 0 if there is none, 1 if all have the same shift, and otherwise 2
 * @shifts: the first two shifts
 */
struct shift_choice {
	int count;
	int64_t shifts[2];
};

static void offer(struct shift_choice *choice, int64_t shift)
{
	if (!choice->count || (choice->count == 1 && *choice->shifts != shift))
		choice->shifts[choice->count++] = shift;
}

static bool has_pid(const struct log_namespace *space, int32_t pid)
{
	for (size_t i = 0; pid && i < space->pid_count; i++)
		if (space->pids[i] == pid)
			return true;
	return false;
}

/* Offer what fits @first to @by_time, and to @by_pid too if it has @pid. */
static void weigh_boot(struct history boot, const struct domain_spec *from,
		       int64_t first, int32_t pid, struct shift_choice *by_time,
		       struct shift_choice *by_pid)
{
	const struct domain_spec raw = { .axis = RAWCLOCK_RAW };
	struct report ignored = {};
	struct timeline *timeline;
	struct clock_scope scope;

	boot.earlier = NULL;
	timeline = timeline_open(&boot, from, &raw, &ignored);
	if (!timeline)
		return;
	scope = timeline_scope(timeline);
	if (scope_allows(&scope, first))
		offer(by_time, 0);
	for (size_t i = 0; i < boot.origin.namespace_count; i++) {
		const struct log_namespace *space = &boot.origin.namespaces[i];
		int64_t shift = namespace_shift(space, from->axis), time;

		if (__builtin_sub_overflow(first, shift, &time) ||
		    !scope_allows(&scope, time) ||
		    timeline_convert(timeline, time, &time) ||
		    time < space->first || time > space->last)
			continue;
		offer(by_time, shift);
		if (has_pid(space, pid))
			offer(by_pid, shift);
	}
	timeline_close(timeline);
}

static const char *offset_text(char text[DECIMAL_MAX + 1], int64_t shift)
{
	text[decimal_print_short(text, (int64_t) - (uint64_t)shift,
				 SCALE_SECONDS)] = '\0';
	return text;
}

static int find_shift(struct conversion *c, struct import *in, int64_t first,
		      int32_t pid)
{
	struct shift_choice by_time = {}, by_pid = {};
	char one[DECIMAL_MAX + 1], other[DECIMAL_MAX + 1];
	const struct history *boot = c->log;

	while (boot && !boot->origin.namespace_count)
		boot = boot->earlier;
	if (!boot)
		return 0;
	for (boot = c->log; boot; boot = boot->earlier)
		weigh_boot(*boot, c->from, first, pid, &by_time, &by_pid);
	if (by_pid.count)
		by_time = by_pid;
	if (!by_time.count && input_has(&in->options.input, INPUT_SKIP))
		return import_fail_at(
			in, NULL,
			"the log has a time namespace, and the first time is outside the log; give the shift to undo with --offset, which is 0 for the host's own clock");
	if (by_time.count > 1)
		return import_fail_at(
			in, NULL,
			"the log has a time namespace that shifts %s, and these times fit two clocks; say which with --offset %s or --offset %s, where 0 is the host's own",
			axis_name(c->from->axis),
			offset_text(one, by_time.shifts[0]),
			offset_text(other, by_time.shifts[1]));
	c->offset = (int64_t) - (uint64_t)*by_time.shifts;
	return 0;
}

int origin_check_start(struct conversion *c, struct import *in, int64_t first,
		       int32_t pid)
{
	const struct domain *usual = in->format->clock;
	const struct domain *from = DOMAIN(c->from->axis);
	const char *doubt = NULL;

	if (in->stamping.is_relative && timeline_uses_clocks(c->timeline) &&
	    !input_has(&in->options.input, INPUT_OFFSET))
		return import_fail_at(in, NULL, RELATIVE_ADVICE);
	if (from->is_wall || from->has_file || in->stamping.is_relative)
		return 0;
	if (timeline_uses_clocks(c->timeline) &&
	    !__builtin_add_overflow(first, c->offset, &first))
		doubt = doubt_boot(c, in, first);
	if (doubt)
		return import_fail_at(
			in, NULL,
			"this is not from %s: %s; name a log of its own boot with --log",
			c->log ? "the boot of the clock log" : "this boot",
			doubt);
	/* A namespace shifts the clocks of its programs, and not the kernel's own. */
	if (input_has(&in->options.input, INPUT_OFFSET) ||
	    !(AXIS_BIT(from->axis) & AXES_SHIFTED) ||
	    usual == DOMAIN(RAWCLOCK_PERF) || usual == DOMAIN(RAWCLOCK_FTRACE))
		return 0;
	return find_shift(c, in, first, pid);
}
