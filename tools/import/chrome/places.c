// SPDX-License-Identifier: MIT
/* Turn the pids and tids of a Chrome trace into tracks, and name those. */
#include <stdio.h>

#include "places.h"
#include "common/array.h"
#include "common/macros.h"

/* A larger pid is not the number of a GPU. */
#define DEVICES_MAX 64
#define NAME_SIZE 256

/* The categories in which PyTorch, old or new, puts the work of a device. */
static const char *const device_categories[] = {
	"kernel",    "gpu_memcpy",	    "gpu_memset", "gpu_user_annotation",
	"cuda_sync", "cuda_profiler_range", "Kernel",	  "Memcpy",
	"Memset",    "mtia_ccp_events",
};

/* The number of the place @id in @parent. After a failure, that is 0. */
static uint32_t find(struct places *places, uint32_t parent, struct slice id)
{
	uint32_t number = tracks_named(&places->index, parent, id);

	if (!number)
		places->tracks->failure = places->index.failure;
	while (number && places->count <= number)
		if (ARRAY_APPEND(places->all, places->count,
				 (struct place){})) {
			places->tracks->failure = "out of memory";
			return 0;
		}
	return number;
}

/* The value of @id if it is a number from 0 to INT32_MAX, or else -1. */
static int32_t id_number(struct slice id)
{
	struct value value;

	if (!slice_length(id))
		return -1;
	value = chrome_number(id);
	if (value.type != VALUE_INT || value.integer < 0 ||
	    value.integer > INT32_MAX)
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
	for (size_t i = 0; i < raw->own_arg_count; i++)
		if (is_text(raw->args[i].name, name))
			return raw->args[i].value;
	return (struct value){ VALUE_TEXT, .text = slice_of("") };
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

	if (*track)
		return *track;
	if (!on_device && id_number(pid) > 0)
		*track = tracks_process(places->tracks, id_number(pid));
	else
		*track = named(places, TRACK_TOP, on_device ? "GPU" : "process",
			       pid);
	return *track;
}

uint32_t places_process(struct places *places, const struct chrome_event *raw)
{
	struct slice pid = raw->fields[FIELD_PID];
	uint32_t number = find(places, TRACK_TOP, pid);

	if (!number)
		return TRACK_TOP;
	return process_track(places, &places->all[number], pid,
			     is_on_device(raw, &places->all[number]));
}

uint32_t places_thread(struct places *places, const struct chrome_event *raw)
{
	struct slice pid = raw->fields[FIELD_PID];
	struct slice tid = raw->fields[FIELD_TID];
	uint32_t outer = find(places, TRACK_TOP, pid);
	uint32_t inner = outer ? find(places, outer, tid) : 0;
	struct place *process, *thread;
	uint32_t parent, *track;
	bool on_device;

	if (!inner)
		return TRACK_TOP;
	process = &places->all[outer];
	thread = &places->all[inner];
	on_device = is_on_device(raw, thread);
	parent = process_track(places, process, pid, on_device);
	track = on_device ? &thread->device : &thread->host;
	if (!*track && !on_device && id_number(pid) > 0 && id_number(tid) > 0)
		*track = tracks_thread(places->tracks, id_number(pid),
				       id_number(tid));
	else if (!*track)
		*track = named(places, parent, on_device ? "stream" : "thread",
			       tid);
	if (is_slice(raw)) {
		process->latest = parent;
		thread->latest = *track;
	}
	return *track;
}

/* PyTorch's labels say "CPU" or "GPU 0", which the track's name shows anyway. */
static void set_label(struct places *places, struct place *process,
		      struct slice label)
{
	if (!slice_length(label) || starts_with(label, "GPU ") ||
	    is_text(label, "CPU"))
		return;
	free(process->label);
	process->label = strndup(label.start, slice_length(label));
	if (!process->label)
		places->tracks->failure = "out of memory";
}

bool places_describe(struct places *places, const struct chrome_event *raw)
{
	uint32_t number = find(places, TRACK_TOP, raw->fields[FIELD_PID]);
	struct slice name = text_arg(raw, "name");

	if (!number)
		return true;
	if (chrome_is(raw, FIELD_NAME, "process_labels")) {
		set_label(places, &places->all[number],
			  text_arg(raw, "labels"));
	} else if (chrome_is(raw, FIELD_NAME, "process_name")) {
		tracks_set_name(&places->index, number, name);
	} else if (chrome_is(raw, FIELD_NAME, "thread_name")) {
		number = find(places, number, raw->fields[FIELD_TID]);
		tracks_set_name(&places->index, number, name);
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
	if (places->index.failure)
		places->tracks->failure = places->index.failure;
	for (uint32_t i = 1; i < places->count; i++) {
		const struct track *entry = &places->index.all[i];

		if (entry->parent == TRACK_TOP)
			name_process(places, &places->all[i],
				     entry->name ?: "");
		else
			name_thread(places, &places->all[i], entry->name ?: "");
	}
}

void places_free(struct places *places)
{
	for (uint32_t i = 0; i < places->count; i++)
		free(places->all[i].label);
	free(places->all);
	tracks_free(&places->index);
}
