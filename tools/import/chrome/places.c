// SPDX-License-Identifier: MIT
/* Turn the pids and tids of a Chrome trace into tracks, and name those. */
#include <stdio.h>

#include "places.h"
#include "common/array.h"
#include "common/macros.h"

/* A larger pid is not the number of a GPU. */
#define DEVICES_MAX 64
/* Linux gives out no larger pid or tid. Tracers also write addresses and hashes. */
#define LINUX_PID_MAX 4194304
#define NAME_SIZE 256

/* The categories in which PyTorch, old or new, puts the work of a device. */
static const char *const device_categories[] = {
	"kernel",    "gpu_memcpy",	    "gpu_memset", "gpu_user_annotation",
	"cuda_sync", "cuda_profiler_range", "Kernel",	  "Memcpy",
	"Memset",    "mtia_ccp_events",
};

static uint32_t add(struct places *places, uint64_t hash, uint32_t process)
{
	struct place fresh = { .process = process };

	if (places->count < TRACKS_MAX &&
	    !ARRAY_APPEND(places->all, places->count, fresh) &&
	    !id_map_put(&places->index, hash, places->count))
		return places->count;
	places->tracks->failure = places->count < TRACKS_MAX ? "out of memory" :
							       TOO_MANY_TRACKS;
	return 0;
}

/* The place of the pid of @raw, or if @of_thread of its tid. NULL after a failure. */
static struct place *find(struct places *places, const struct chrome_event *raw,
			  bool of_thread)
{
	/* From 0, no pid would hash to 0 again, and its tids would pass for pids. */
	uint64_t outer = chrome_hash(1, raw, FIELD_PID);
	uint64_t hash = of_thread ? chrome_hash(outer, raw, FIELD_TID) : outer;
	uint32_t number;

	id_map_prefetch(&places->index, outer);
	number = id_map_get(&places->index, hash);
	if (!number) {
		number = id_map_get(&places->index, outer) ?:
				 add(places, outer, 0);
		if (number && of_thread)
			number = add(places, hash, number);
	}
	return number ? &places->all[number - 1] : NULL;
}

/* The value of @id if it is a number that could be a pid or is 0, or else -1. */
static int32_t id_number(struct slice id)
{
	struct value value;

	if (!slice_length(id))
		return -1;
	value = chrome_number(id);
	if (value.type != VALUE_INT || value.integer < 0 ||
	    value.integer > LINUX_PID_MAX)
		return -1;
	return (int32_t)value.integer;
}

/* A track that is private to this trace. A mere number gets @noun before it. */
static uint32_t named(struct places *places, uint32_t parent, const char *noun,
		      struct slice id)
{
	char name[NAME_SIZE];

	if (!slice_length(id))
		return tracks_named(places->tracks, parent, slice_of(noun));
	if (chrome_number(id).type == VALUE_TEXT)
		return tracks_named(places->tracks, parent, id);
	snprintf(name, sizeof(name), "%s %.*s", noun, (int)slice_length(id),
		 id.start);
	return tracks_named(places->tracks, parent, slice_of(name));
}

static bool may_be_device(const struct chrome_event *raw)
{
	struct slice pid = raw->fields[FIELD_PID];

	return slice_length(pid) <= 2 && (uint32_t)id_number(pid) < DEVICES_MAX;
}

static struct value find_arg(const struct chrome_event *raw, const char *name)
{
	const struct value *value = chrome_find_arg(raw, name);

	return value ? *value :
		       (struct value){ VALUE_TEXT, .text = slice_of("") };
}

static struct slice text_arg(const struct chrome_event *raw, const char *name)
{
	struct value value = find_arg(raw, name);

	return value.type == VALUE_TEXT ? value.text : slice_of("");
}

/* Whether the arg @name has the same number as @field. */
static bool arg_repeats(const struct chrome_event *raw, const char *name,
			enum chrome_field field)
{
	struct value value = find_arg(raw, name);

	if (value.type == VALUE_TEXT)
		value = chrome_number(value.text);
	if (value.type == VALUE_REAL)
		return value.real == id_number(raw->fields[field]);
	return value.type == VALUE_INT &&
	       value.integer == id_number(raw->fields[field]);
}

static bool is_slice(const struct chrome_event *raw)
{
	char phase = chrome_phase(raw);

	return phase == 'X' || phase == 'B' || phase == 'E';
}

/*
 * Its category or its args tell where a slice ran. Other events go where the
 * latest slice of their @place went: PyTorch writes a flow right after its slice.
 */
static bool is_on_device(const struct chrome_event *raw,
			 const struct place *place)
{
	if (!may_be_device(raw))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(device_categories); i++)
		if (chrome_is(raw, FIELD_CAT, device_categories[i]))
			return true;
	if (arg_repeats(raw, "device", FIELD_PID) &&
	    arg_repeats(raw, "stream", FIELD_TID))
		return true;
	if (place->latest && chrome_phase(raw) != 'X' &&
	    chrome_phase(raw) != 'B')
		return place->latest == place->device;
	/* This is a flow "from the CPU to the GPU", before its kernel. */
	return chrome_phase(raw) == 'f' && chrome_is(raw, FIELD_CAT, "ac2g");
}

static uint32_t process_track(struct places *places, struct place *process,
			      struct slice pid, bool on_device)
{
	uint32_t *track = on_device ? &process->device : &process->host;
	int32_t id;

	if (*track)
		return *track;
	id = on_device || places->are_made_up ? 0 : id_number(pid);
	if (id > 0)
		*track = tracks_add(places->tracks,
				    (struct track){ TRACK_PROCESS, .id = id });
	else
		*track = named(places, TRACK_TOP, on_device ? "GPU" : "process",
			       pid);
	return *track;
}

uint32_t places_process(struct places *places, const struct chrome_event *raw)
{
	struct place *process = find(places, raw, false);

	if (!process)
		return TRACK_TOP;
	return process_track(places, process, raw->fields[FIELD_PID],
			     is_on_device(raw, process));
}

/* clang gives each of its sums a tid of its own, by counting on from its real one. */
static bool is_total(const struct chrome_event *raw)
{
	return starts_with(raw->fields[FIELD_NAME], "Total ") &&
	       chrome_find_arg(raw, "avg ms");
}

uint32_t places_thread(struct places *places, const struct chrome_event *raw)
{
	struct slice pid = raw->fields[FIELD_PID];
	struct slice tid = raw->fields[FIELD_TID];
	struct place *process, *thread = find(places, raw, true);
	uint32_t parent, *track;
	bool on_device;

	if (!thread)
		return TRACK_TOP;
	process = &places->all[thread->process - 1];
	on_device = is_on_device(raw, thread);
	parent = process_track(places, process, pid, on_device);
	track = on_device ? &thread->device : &thread->host;
	if (!*track && parent) {
		bool is_real = places->tracks->all[parent].kind ==
			       TRACK_PROCESS;
		int32_t id = is_real ? id_number(tid) : 0;

		if (is_total(raw))
			*track = named(places, parent, "",
				       raw->fields[FIELD_NAME]);
		else if (id > 0)
			*track = tracks_add(places->tracks,
					    (struct track){ TRACK_THREAD,
							    parent, .id = id });
		else
			*track = named(places, parent,
				       on_device ? "stream" : "thread", tid);
	}

	if (is_slice(raw)) {
		process->latest = parent;
		thread->latest = *track;
	}
	return *track;
}

/* The last text that is not empty counts. */
static void set_text(struct places *places, char **slot, struct slice text)
{
	if (!slice_length(text))
		return;
	free(*slot);
	*slot = strndup(text.start, slice_length(text));
	if (!*slot)
		places->tracks->failure = "out of memory";
}

bool places_describe(struct places *places, const struct chrome_event *raw)
{
	bool of_thread = chrome_is(raw, FIELD_NAME, "thread_name");
	struct place *place = find(places, raw, of_thread);
	struct slice label = text_arg(raw, "labels");

	if (!place)
		return true;
	if (of_thread || chrome_is(raw, FIELD_NAME, "process_name")) {
		set_text(places, &place->name, text_arg(raw, "name"));
	} else if (chrome_is(raw, FIELD_NAME, "process_labels")) {
		/* PyTorch's say "CPU" or "GPU 0", which the track's name shows anyway. */
		if (!starts_with(label, "GPU ") && !is_text(label, "CPU"))
			set_text(places, &place->label, label);
	} else {
		/* The picture has an order of its own, for all of its inputs. */
		return chrome_is(raw, FIELD_NAME, "process_sort_index") ||
		       chrome_is(raw, FIELD_NAME, "thread_sort_index");
	}
	return true;
}

static void name_process(struct places *places, const struct place *process,
			 const char *name)
{
	const char *label = process->label ?: "";
	char both[2 * NAME_SIZE];

	tracks_set_name(places->tracks, process->device, slice_of(label));
	if (*name && *label && strcmp(name, label) != 0 &&
	    snprintf(both, sizeof(both), "%s (%s)", name, label) > 0)
		name = both;
	tracks_set_name(places->tracks, process->host,
			slice_of(*name ? name : label));
}

static void name_thread(struct places *places, const struct place *thread,
			const char *name)
{
	struct slice text = slice_of(name);
	bool of_stream = thread->device &&
			 (!thread->host || starts_with(text, "stream "));

	drop_all(&text, is_blank);
	tracks_set_name(places->tracks,
			of_stream ? thread->device : thread->host, text);
}

void places_name_tracks(struct places *places)
{
	for (uint32_t i = 0; i < places->count; i++) {
		const struct place *place = &places->all[i];

		if (place->process)
			name_thread(places, place, place->name ?: "");
		else
			name_process(places, place, place->name ?: "");
	}
}

void places_free(struct places *places)
{
	for (uint32_t i = 0; i < places->count; i++) {
		free(places->all[i].name);
		free(places->all[i].label);
	}
	free(places->all);
	id_map_free(&places->index);
}
