// SPDX-License-Identifier: MIT
/* Tell the calls among an input's events, and what identifies each. */
#include "calls.h"
#include "common/array.h"
#include "common/decimal.h"
#include "common/macros.h"

/* With these limits, no sum or difference of a few times overflows. */
#define CALL_TIME_MAX (1LL << 62)
#define CALL_LENGTH_MAX (1LL << 50)

/* The args in which PyTorch describes a call. */
enum trait {
	TRAIT_NAME,
	TRAIT_GROUP,
	TRAIT_RANKS,
	TRAIT_GROUP_SIZE,
	TRAIT_SEQUENCE,
	TRAIT_ELEMENTS,
	TRAIT_TYPE,
	TRAIT_IN_SPLIT,
	TRAIT_OUT_SPLIT,
	TRAIT_SOURCE,
	TRAIT_DESTINATION,
	TRAIT_DIMENSIONS,
	TRAIT_COUNT,
};

static void find_traits(const struct event *event,
			const struct value *traits[TRAIT_COUNT])
{
	static const char *const names[TRAIT_COUNT] = {
		[TRAIT_NAME] = "Collective name",
		[TRAIT_GROUP] = "Process Group Name",
		[TRAIT_RANKS] = "Process Group Ranks",
		[TRAIT_GROUP_SIZE] = "Group size",
		[TRAIT_SEQUENCE] = "Seq",
		[TRAIT_ELEMENTS] = "In msg nelems",
		[TRAIT_TYPE] = "dtype",
		[TRAIT_IN_SPLIT] = "In split size",
		[TRAIT_OUT_SPLIT] = "Out split size",
		[TRAIT_SOURCE] = "Src Rank",
		[TRAIT_DESTINATION] = "Dst Rank",
		[TRAIT_DIMENSIONS] = "Input Dims",
	};

	for (size_t i = 0; i < event->arg_count; i++) {
		struct slice name = event->args[i].name;

		/* Most args are CUPTI's, which start in lower case. */
		if (name.start == name.end ||
		    (is_lower(*name.start) && !is_text(name, "dtype")))
			continue;
			/* Unrolled, each comparison is one of constants. */
#pragma GCC unroll 16
		for (int trait = 0; trait < TRAIT_COUNT; trait++)
			if (is_text(name, names[trait])) {
				traits[trait] = &event->args[i].value;
				break;
			}
	}
}

static struct slice text_of(const struct value *value)
{
	return value && value->type <= VALUE_JSON ? value->text : slice_of("");
}

/* A whole number that is not negative, or else -1. */
static int64_t number_of(const struct value *value)
{
	return value && value->type == VALUE_INT && value->integer >= 0 ?
		       value->integer :
		       -1;
}

static uint64_t hash_value(uint64_t hash, const struct value *value)
{
	if (value && value->type > VALUE_JSON)
		return hash_word(hash, value->natural);
	return hash_text(hash, text_of(value));
}

static bool has_word(struct slice text, const char *word)
{
	return memmem(text.start, slice_length(text), word, strlen(word));
}

/* Whether, by its @name, no rank of a collective ends before all have started. */
static bool waits_for_all(struct slice name)
{
	static const char *const words[] = {
		"allreduce",  "allgather",  "reduce_scatter",
		"all_gather", "all_reduce", "barrier",
		"AllReduce",  "AllGather",  "ReduceScatter",
	};

	/* This finds most names, and is several times as quick as the search. */
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (starts_with(name, words[i]))
			return true;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (has_word(name, words[i]))
			return true;
	return false;
}

static bool lists_zero(struct slice list)
{
	return has_word(list, "[0") || has_word(list, " 0") ||
	       has_word(list, ",0");
}

/* An all-to-all waits only for the peers that have data. A long list is cut short. */
static bool has_all_pairs(const struct value *const *traits)
{
	for (int i = TRAIT_IN_SPLIT; i <= TRAIT_OUT_SPLIT; i++) {
		struct slice sizes = text_of(traits[i]);

		if (!traits[i] || lists_zero(sizes) || has_word(sizes, "..."))
			return false;
	}
	return true;
}

/* The GPU's own name for the work, without the variant that follows it. */
static struct slice operation_of(struct slice kernel)
{
	const char *end = kernel.end;

	kernel.start = memchr(kernel.start, '_', slice_length(kernel)) ?: end;
	for (kernel.end = kernel.start + (kernel.start < end);
	     kernel.end < end && is_alpha(*kernel.end);)
		kernel.end++;
	return kernel;
}

/* The number that joins a kernel to its launch, plus 1; or 0. */
static uint32_t correlation_of(const struct event *event)
{
	for (size_t i = 0; i < event->arg_count; i++)
		if (is_text(event->args[i].name, "correlation"))
			return number_of(&event->args[i].value) + 1;
	return 0;
}

/*
 * Fill in @series and the @call's signature, or else the @correlation of the launch that
 * will tell it. Returns false if the call orders nothing.
 */
static bool identify(const struct event *event, struct call_series *series,
		     struct call *call, uint32_t *correlation)
{
	const struct value *traits[TRAIT_COUNT] = {};
	struct slice name;
	uint64_t hash;

	find_traits(event, traits);
	name = text_of(traits[TRAIT_NAME]);
	hash = hash_value(hash_value(0, traits[TRAIT_ELEMENTS]),
			  traits[TRAIT_TYPE]);
	if (traits[TRAIT_GROUP]) {
		series->kind = SERIES_GROUP;
		series->group = hash_value(hash_value(0, traits[TRAIT_GROUP]),
					   traits[TRAIT_RANKS]);
	}
	if (is_text(name, "send") || is_text(name, "recv")) {
		bool sends = *name.start == 's';

		series->kind = sends ? SERIES_SEND : SERIES_RECEIVE;
		series->peer = number_of(
			traits[sends ? TRAIT_DESTINATION : TRAIT_SOURCE]);
		call->signature = hash;
		return series->peer >= 0 && traits[TRAIT_GROUP];
	}
	if (*event->name.start == 'g') {
		series->kind = SERIES_GLOO;
		series->group = 0;
		name = event->name;
		hash = hash_value(0, traits[TRAIT_DIMENSIONS]);
	} else if (!traits[TRAIT_NAME]) {
		name = operation_of(event->name);
		if (is_text(name, "_SendRecv"))
			*correlation = correlation_of(event);
	}
	if (series->kind == SERIES_GROUP)
		call->sequence = number_of(traits[TRAIT_SEQUENCE]) + 1;
	/* With no peer or no data, a call returns at once. */
	if (number_of(traits[TRAIT_GROUP_SIZE]) == 1 ||
	    !number_of(traits[TRAIT_ELEMENTS]) ||
	    (series->kind == SERIES_GLOO &&
	     lists_zero(text_of(traits[TRAIT_DIMENSIONS]))))
		return false;
	/* Each rank of an all-to-all may have another amount. */
	if (starts_with(name, "all_to_all")) {
		call->signature = hash_text(0, name);
		return has_all_pairs(traits);
	}
	call->signature = hash_text(hash, name);
	return *correlation || waits_for_all(name);
}

static int note_annotation(struct launches *launches, const struct event *event)
{
	struct annotation noted = { event->track, 0, event->time, event->end };
	struct slice name = event->name;

	/* Under Nsight Systems, ", op_id = N" follows. */
	name.end = memchr(name.start, ',', slice_length(name)) ?: name.end;
	if (waits_for_all(name) || has_word(name, "all_to_all"))
		noted.signature = hash_text(0, name) | 1;
	return ARRAY_APPEND(launches->annotations, launches->annotation_count,
			    noted);
}

static int note_step(struct calls *calls, const struct event *event)
{
	const char *digits = event->name.start + strlen("ProfilerStep#");
	int64_t number;

	/* PyTorch repeats the step on the GPU's track. */
	if (starts_with(event->category, "gpu_") ||
	    decimal_parse(digits, event->name.end, 0, &number) || number < 0 ||
	    number > INT32_MAX)
		return 0;
	return ARRAY_APPEND(calls->steps, calls->step_count,
			    ((struct training_step){ event->time, event->end,
						     (int32_t)number }));
}

static struct call_series *find_series(struct calls *calls,
				       const struct call_series *wanted,
				       uint32_t track)
{
	uint64_t hash = hash_word(
		hash_word(wanted->group, wanted->kind),
		wanted->kind == SERIES_STREAM ? track : (uint64_t)wanted->peer);
	uint32_t number = id_map_get(&calls->index, hash);

	if (number)
		return &calls->series[number - 1];
	if (ARRAY_APPEND(calls->series, calls->series_count, *wanted) ||
	    id_map_put(&calls->index, hash, calls->series_count))
		return NULL;
	return &calls->series[calls->series_count - 1];
}

int calls_note(struct calls *calls, const struct event *event,
	       const struct tracks *tracks, uint64_t **slot)
{
	struct call call = { event->time, event->end, .step = STEP_NONE };
	struct call_series wanted = { .kind = SERIES_STREAM }, *series;
	struct launches *launches = &calls->launches;
	char first = *event->name.start;
	uint32_t correlation = 0;

	if (event->time < 0 || event->end > CALL_TIME_MAX ||
	    event->end - event->time > CALL_LENGTH_MAX)
		return 0;
	if (first == 'P')
		return note_step(calls, event);
	if (first == 'c')
		return ARRAY_APPEND(
			launches->all, launches->count,
			((struct launch){ event->track, correlation_of(event),
					  tracks_pid(tracks, event->track),
					  event->time }));
	if (starts_with(event->name, "nccl:"))
		return note_annotation(launches, event);
	/* What the CPU does for NCCL only launches a kernel. */
	if (first != 'g' && !slice_is(event->category, "kernel"))
		return 0;
	if (!identify(event, &wanted, &call, &correlation)) {
		calls->unusable++;
		return 0;
	}
	if (slot &&
	    ARRAY_APPEND(calls->marks, calls->mark_count, (struct call_mark){}))
		return -1;
	if (slot) {
		call.mark = calls->mark_count;
		*slot = &calls->marks[call.mark - 1].event;
	}
	if (wanted.kind == SERIES_GLOO)
		wanted.peer = (uint32_t)tracks->all[event->track].id;
	wanted.pid = tracks_pid(tracks, event->track);
	series = find_series(calls, &wanted, event->track);
	if (!series || (correlation &&
			ARRAY_APPEND(launches->unnamed, launches->unnamed_count,
				     ((struct unnamed_call){
					     series - calls->series,
					     series->count, correlation }))))
		return -1;
	return ARRAY_APPEND(series->calls, series->count, call);
}

/* Both a call and a training step have their start as their first member. */
static int compare_starts(const void *first, const void *second)
{
	const int64_t *a = first, *b = second;

	return (*a > *b) - (*a < *b);
}

static void finish_series(struct call_series *series, const struct calls *calls)
{
	struct call *call, *end = series->calls + series->count;
	size_t step = 0;

	for (call = series->calls + 1; call < end; call++)
		if (call->start < call[-1].start)
			break;
	if (call < end)
		qsort(series->calls, series->count, sizeof(*call),
		      compare_starts);
	for (call = series->calls; call < end; call++) {
		while (step < calls->step_count &&
		       calls->steps[step].end < call->start)
			step++;
		if (step < calls->step_count &&
		    calls->steps[step].start <= call->start)
			call->step = calls->steps[step].number;
	}
}

int calls_finish(struct calls *calls, const struct job_groups *groups)
{
	id_map_free(&calls->index);
	if (launches_name_calls(calls) || gloo_find_groups(calls, groups))
		return -1;
	launches_free(&calls->launches);
	if (calls->step_count)
		qsort(calls->steps, calls->step_count, sizeof(*calls->steps),
		      compare_starts);
	for (size_t i = 0; i < calls->series_count; i++)
		finish_series(&calls->series[i], calls);
	return 0;
}

void calls_free(struct calls *calls)
{
	for (size_t i = 0; i < calls->series_count; i++)
		free(calls->series[i].calls);
	free(calls->series);
	free(calls->steps);
	free(calls->marks);
	launches_free(&calls->launches);
	id_map_free(&calls->index);
}
