// SPDX-License-Identifier: MIT
/*
 * The format of a Chrome trace does not say which clock ts is on, so we tell that
 * from who has written it:
 *
 *	PyTorch		Unix time, less the base if it has one. It reads the TSC, and
 *			scales that along one line from the profile's start to its end.
 *	VizTracer	monotonic; its base is how far realtime was ahead at the start
 *	Chrome, Node.js	monotonic, if they have run on Linux
 *	clang, Bazel	the time since their start, whose Unix time is the base
 *	JAX, TensorFlow	the time since the profile's start, of which they say nothing
 *
 * A converted trace keeps the signs of its producer, so its values count first.
 */
#include <stdio.h>

#include "chrome.h"

#define SECOND 1000000000LL
/* No trace is this long. */
#define FAR (30 * 86400 * SECOND)
/* No host runs a producer this soon after its boot. */
#define NEAR_ZERO (10 * SECOND)
/* A trace that counts from its own start is hardly idle for this long after it. */
#define LONG_IDLE (3600 * SECOND)

/* How the categories start that give a producer away. */
static const struct {
	const char *start;
	enum producer producer;
} categories[] = {
	{ "cpu_op", PRODUCER_PYTORCH },
	{ "cuda_runtime", PRODUCER_PYTORCH },
	{ "python_function", PRODUCER_PYTORCH },
	{ "user_annotation", PRODUCER_PYTORCH },
	{ "ac2g", PRODUCER_PYTORCH },
	{ "FEE", PRODUCER_VIZTRACER },
	{ "fee", PRODUCER_VIZTRACER },
	{ "node,node.", PRODUCER_CHROME },
	{ "v8", PRODUCER_CHROME },
	{ "blink", PRODUCER_CHROME },
	{ "toplevel", PRODUCER_CHROME },
	{ "devtools.timeline", PRODUCER_CHROME },
	{ "disabled-by-default-", PRODUCER_CHROME },
};

/* The members come in this order, and once more if the trace is read again. */
static void note_group(struct trace_facts *facts, enum member_role role,
		       struct slice text)
{
	uint32_t hash = hash_bytes(0, text.start, slice_length(text));
	struct job_groups *groups = &facts->origin.groups;
	int64_t size = 0;

	decimal_parse(text.start, text.end, 0, &size);
	if (role == MEMBER_WORLD_SIZE) {
		*groups = (struct job_groups){ .world_size = size };
	} else if (role == MEMBER_GROUP_NAME &&
		   groups->gloo_count < GLOO_GROUPS_MAX) {
		groups->gloo_names[groups->gloo_count] = hash;
	} else if (role == MEMBER_BACKEND) {
		facts->is_gloo =
			memmem(text.start, slice_length(text), "gloo", 4);
		groups->gloo_count += facts->is_gloo;
	} else if (role == MEMBER_GROUP_SIZE && facts->is_gloo) {
		groups->has_subgroups |= size != groups->world_size;
	}
}

void chrome_note_fact(struct trace_facts *facts, const struct walk *walk)
{
	const struct chrome_member *member = walk->member;
	struct input_origin *origin = &facts->origin;
	struct slice text = walk->token.text;

	/* Chrome has the sign of JAX too, but after its events or beside its own. */
	if (member->producer && (member->producer != PRODUCER_JAX ||
				 (!walk->seen_list && !facts->producer)))
		facts->producer = member->producer;

	switch (member->role) {
	case MEMBER_BASE:
	case MEMBER_WALL_OFFSET:
		if (facts->base_member)
			break;
		/* A bad number is refused when the main pass gets to it. */
		facts->base_member = member;
		if (decimal_parse(text.start, text.end, member->scale,
				  &facts->base) > DECIMAL_ROUNDED)
			facts->base = 0;
		break;
	case MEMBER_CLOCK:
		facts->names_monotonic = is_text(text, "LINUX_CLOCK_MONOTONIC");
		facts->names_other = !facts->names_monotonic;
		break;
	case MEMBER_HOST:
		snprintf(origin->host, sizeof(origin->host), "%.*s",
			 (int)slice_length(text), text.start);
		break;
	case MEMBER_RANK:
		if (decimal_parse(text.start, text.end, 0, &origin->rank) ||
		    origin->rank < 0)
			origin->rank = RANK_NONE;
		break;
	default:
		note_group(facts, member->role, text);
	}
}

void chrome_note_event(struct trace_facts *facts, const struct walk *walk)
{
	const struct chrome_event *raw = walk->raw;
	struct slice ts = raw->fields[FIELD_TS];
	char phase = chrome_phase(raw);
	int64_t time, *slot;

	for (size_t i = 0; i < ARRAY_SIZE(categories) && !facts->producer; i++)
		if (starts_with(raw->fields[FIELD_CAT], categories[i].start))
			facts->producer = categories[i].producer;

	if (phase == 'M' || !ts.start ||
	    decimal_parse(ts.start, ts.end, SCALE_MICROSECONDS, &time) >
		    DECIMAL_ROUNDED ||
	    time <= 0)
		return;
	/* However late an end is, its begin may be at 0. */
	if ((phase == 'E' || phase == 'e') && time < FAR)
		return;
	slot = &facts->samples[facts->sample_count++];
	for (; slot > facts->samples && slot[-1] > time; slot--)
		slot[0] = slot[-1];
	*slot = time;
}

bool chrome_lacks_base(const struct trace_facts *facts)
{
	return facts->producer == PRODUCER_PYTORCH && !facts->base_member &&
	       chrome_usual_time(facts) < UNIX_TIME_MIN;
}

static void suggest(struct import *in, const char *evidence, int axis)
{
	struct clock_clue clue = { evidence, .clock = DOMAIN(axis) };

	if (axis == RAWCLOCK_REALTIME)
		clue.others[0] = DOMAIN(RAWCLOCK_TAI);
	import_suggest_clock(in, NULL, &clue);
}

/* With VizTracer's base, the trace can be read in either of two domains. */
static void apply_base(struct import *in, const struct trace_facts *facts)
{
	const struct domain *named = in->options.clock;

	if (facts->base_member->role == MEMBER_WALL_OFFSET &&
	    (!named || !named->is_wall || import_is_on(in, AXIS_UTC))) {
		suggest(in, "VizTracer's clock is", RAWCLOCK_MONOTONIC);
		in->stamping.wall_lead = facts->base;
		return;
	}
	in->base = facts->base;
	if (in->base >= UNIX_TIME_MIN)
		suggest(in, "the base time suggests", RAWCLOCK_REALTIME);
}

/* Whether the times count from a 0 that no clock of a Linux host has. */
static bool is_relative(const struct trace_facts *facts)
{
	if (facts->base_member)
		return false;
	if (facts->names_other || facts->producer == PRODUCER_JAX ||
	    facts->producer == PRODUCER_BAZEL)
		return true;
	/* clang, like PyTorch at times, writes its base last. */
	return facts->is_damaged &&
	       (chrome_lacks_base(facts) ||
		(!facts->producer && facts->samples[0] < NEAR_ZERO));
}

static int apply_clock(struct import *in, const struct trace_facts *facts)
{
	if (facts->base) {
		apply_base(in, facts);
	} else if (chrome_usual_time(facts) >= UNIX_TIME_MIN &&
		   !in->options.ticks) {
		suggest(in, "the size of ts suggests", RAWCLOCK_REALTIME);
	} else if (is_relative(facts)) {
		in->stamping.is_relative = true;
		if (facts->names_other && !in->sink.event &&
		    !input_has(&in->options.input, INPUT_OFFSET))
			return import_fail_at(
				in, NULL,
				"clock-domain is not LINUX_CLOCK_MONOTONIC, so the trace comes from another system; if you know how far --from is ahead of its clock, give that with --offset");
	} else if (facts->names_monotonic) {
		suggest(in, "clock-domain says", RAWCLOCK_MONOTONIC);
	} else if ((facts->producer == PRODUCER_CHROME ||
		    facts->producer == PRODUCER_VIZTRACER) &&
		   !facts->base_member && !in->options.clock &&
		   facts->samples[0] >= NEAR_ZERO) {
		suggest(in, "its producer's clock is", RAWCLOCK_MONOTONIC);
	}
	return 0;
}

int chrome_apply_facts(struct import *in)
{
	struct chrome *c = in->state;
	const struct trace_facts *facts = &c->facts;
	int64_t usual = chrome_usual_time(facts);

	if (apply_clock(in, facts))
		return -1;
	in->stamping.is_chord = facts->producer == PRODUCER_PYTORCH &&
				in->suggested_clock ==
					DOMAIN(RAWCLOCK_REALTIME);
	/* Bazel reads its base only when its profiler has started, some time after 0. */
	if (facts->producer == PRODUCER_BAZEL && in->base)
		in->stamping.resolution = SECOND;
	c->places.are_made_up = facts->producer == PRODUCER_JAX ||
				facts->producer == PRODUCER_BAZEL ||
				facts->names_other;

	/* Of two times that are far apart, either may be the wrong one. */
	c->near = (struct scope_range){ INT64_MIN, INT64_MAX };
	if (!usual || in->options.ticks ||
	    (facts->sample_count == 2 && usual - facts->samples[0] > FAR))
		return 0;
	c->near.first = usual > FAR ? usual - FAR : 1;
	c->near.last = usual < INT64_MAX - FAR ? usual + FAR : INT64_MAX;
	return 0;
}

bool chrome_is_stray(const struct import *in, const struct stamp *stamp)
{
	const struct chrome *c = in->state;
	const struct clock_scope *scope = &in->options.scope;
	int64_t ts = stamp->value - in->base, first = c->facts.samples[0];
	int64_t usual = chrome_usual_time(&c->facts);

	/* convert can leave only a 0 as it is. */
	if (ts && !in->sink.event)
		return false;
	/* The log may show that the wall clock was set, as from 1970 to the present. */
	if (ts > 0 || ts < usual - FAR)
		return !ts || !scope->count ||
		       scope_distance(scope, stamp->value);

	switch (c->facts.producer) {
	case PRODUCER_PYTORCH:
	case PRODUCER_VIZTRACER:
	case PRODUCER_CHROME:
		return first >= NEAR_ZERO;
	case PRODUCER_UNKNOWN:
		return first >= LONG_IDLE &&
		       (!stamp->duration.start ||
			stamp->end - in->base < first - LONG_IDLE);
	default:
		return false;
	}
}
