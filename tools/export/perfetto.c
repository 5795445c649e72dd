// SPDX-License-Identifier: MIT
/* Write the start of a Perfetto trace, and then the blocks of its parts. */
#include <stdlib.h>

#include "common/jobs.h"
#include "marks.h"
#include "perfetto.h"

/* This many parts take turns, whatever the number of threads. It bounds the memory. */
#define WRITERS_MAX 64

/* The blocks of all of them together make a round, after which the threads meet. */
#define ROUND_SIZE (8 << 20)

/**
 * struct perfetto - the exporter's state
 * @run: the output
 * @machines: see struct packets
 * @machine_count: how many there are
 * @packets: the start of the trace
 * @shown: its tracks
 * @profiles: where samples go
 * @waits: those of the job
 * @share: how many parts take turns at most
 * @total: the number of records in all
 * @next_part: the first part that has had no turn yet
 * @writers: the parts that take turns; one that is done has no part
 * @busy: those that have one
 */
struct perfetto {
	struct export_run *run;
	uint32_t *machines;
	uint32_t machine_count;
	struct packets packets;
	struct shown shown;
	struct profiles profiles;
	struct waits waits;
	size_t share;
	size_t total;
	size_t next_part;
	struct part_writer writers[WRITERS_MAX];
	struct part_writer *busy[WRITERS_MAX];
};

/*
 * Version 47 mixes up the args of different machines, and may then fail to open the
 * trace. So only a pid space in which Perfetto looks up tids gets a machine of its own.
 * The others share one, as guests; see write_task(). @first is the earliest time.
 */
static int choose_machines(struct perfetto *p, int64_t first)
{
	struct census *census = &p->run->census;
	uint32_t guests = census->space_count, shared = UINT32_MAX;

	p->machines = calloc(census->space_count + 1, sizeof(*p->machines));
	if (!p->machines)
		return report_no_memory(p->run->store->report);
	p->packets.machines = p->machines;
	for (size_t i = 0; i < census->part_count; i++) {
		const struct part *part = &p->run->store->parts[i];
		uint32_t *is_apart = &p->machines[census->parts[i].space];

		if (part->origin.kernel_pids || part->has_samples ||
		    part->has_sched)
			guests -= !(*is_apart)++;
	}
	for (size_t i = 0; i < census->space_count; i++) {
		bool is_guest = !p->machines[i] && guests > 1 &&
				first >= (int64_t)census->space_count;

		if (is_guest && shared == UINT32_MAX)
			shared = p->machine_count++;
		p->machines[i] = is_guest ? shared : p->machine_count++;
		census->spaces[i].is_guest = is_guest;
	}
	return 0;
}

static void write_machine(struct packets *packets,
			  const struct pid_space *space)
{
	struct packet packet = packet_open(packets, PACKET_SYSTEM_INFO);
	struct buffer *out = packets->out;
	size_t utsname = proto_open(out, SYSTEM_UTSNAME);

	proto_string(out, UTSNAME_SYSNAME, slice_of("Linux"));
	if (space->release)
		proto_string(out, UTSNAME_RELEASE, slice_of(space->release));
	proto_close(out, utsname);
	if (space->name && !space->is_guest)
		proto_string(out, SYSTEM_MACHINE_NAME, slice_of(space->name));
	packet_close(packets, packet);
}

/* The track 0 is a machine's root. It says that processes have their places. */
static void write_order(struct packets *packets)
{
	struct packet packet = packet_open(packets, PACKET_TRACK_DESCRIPTOR);

	proto_int(packets->out, DESCRIPTOR_UUID, 0);
	proto_int(packets->out, DESCRIPTOR_PROCESS_ORDER, PROCESSES_BY_PLACE);
	packet_close(packets, packet);
}

static int write_start(struct perfetto *p)
{
	struct export_run *run = p->run;
	const struct census *census = &run->census;
	int64_t first = store_range(run->store).first;
	bool is_empty = first == INT64_MAX;

	if (census_find_ranks(&run->census, run->store) ||
	    choose_machines(p, first))
		return -1;
	for (size_t i = 0; i < census->part_count; i++)
		packets_start_sequence(
			&p->packets,
			(struct sequence){ i + 1, census->parts[i].space },
			(struct slice){});
	for (size_t i = 0, next = 0; i < census->space_count && !is_empty;
	     i++) {
		packets_start_sequence(
			&p->packets,
			(struct sequence){ census->part_count + i + 1, i },
			(struct slice){});
		if (p->machines[i] != next)
			continue;
		next++;
		perfetto_write_clock(run->store, &p->packets, p->machine_count,
				     first);
		write_machine(&p->packets, &census->spaces[i]);
		if (census->homes.count)
			write_order(&p->packets);
		if (!i &&
		    perfetto_start_waits(&p->waits, run->store, &p->packets))
			return -1;
	}
	if (perfetto_write_cpus(run, &p->packets))
		return -1;
	for (size_t i = 0; i < census->part_count; i++)
		part_trim(&run->store->parts[i], true);
	if (shown_init(&p->shown, run, &p->packets))
		return report_no_memory(run->store->report);
	if (!is_empty && (shown_write_tracks(&p->shown, first) ||
			  profiles_separate(&p->profiles, &p->shown)))
		return -1;
	return export_flush(run, &run->out);
}

/* Half of a @budget is shared evenly, and half by the sizes of the parts. */
static size_t allot(const struct perfetto *p, const struct part *part,
		    size_t budget)
{
	return (budget / p->share + budget * part->count / (p->total ?: 1)) / 2;
}

static void start_writer(struct perfetto *p, struct part_writer *w,
			 struct part *part)
{
	*w = (struct part_writer){ p->run, part, .shown = p->shown,
				   .profiles = &p->profiles,
				   .waits = &p->waits };
	w->packets.out = &w->out;
	w->packets.machines = p->machines;
	w->packets.remembered_max = allot(p, part, INTERNED_MAX);
	w->shown.packets = &w->packets;
	w->shown.name = (struct buffer){};
	part->spool.cache_size = allot(p, part, STORE_CACHE_SIZE);
}

static void stop_writer(struct part_writer *w)
{
	if (w->part)
		part_rest(w->part);
	buffer_free(&w->out);
	packets_free(&w->packets);
	buffer_free(&w->shown.name);
	free(w->arrows.points);
	id_map_free(&w->sequences);
	for (uint32_t i = 0; i < w->row_count; i++)
		lanes_free(&w->rows[i]);
	free(w->rows);
	id_map_free(&w->row_index);
	id_map_free(&w->wait_names);
	*w = (struct part_writer){};
}

static int write_block(struct job *job)
{
	struct perfetto *p = job->context;
	struct part_writer *w = p->busy[job->number];
	size_t size = p->share > 1 ? allot(p, w->part, ROUND_SIZE) :
				     EXPORT_BLOCK;
	struct part *part = w->part;
	struct event event;

	part->spool.report = &job->report;
	if (!w->next && arrows_find(&w->arrows, part))
		return report_no_memory(&job->report);
	for (; w->next < part->count && w->out.length < size && !w->out.failed;
	     w->next++) {
		/* With many tracks, that of each event misses the cache. */
		if (w->next + 2 < part->count)
			__builtin_prefetch(
				&w->shown.tracks[part->number]
						[part->records[w->next + 2]
							 .track]);
		if (record_is_sched(&part->records[w->next]) &&
		    !part->records[w->next].is_shadowed)
			continue;
		if (part_get_marked(p->run->store, part,
				    &part->records[w->next], &event))
			return -1;
		perfetto_write(w, &part->records[w->next], &event);
	}
	return w->out.failed ? report_no_memory(&job->report) : 0;
}

static int hand_on_block(void *context, size_t number)
{
	struct perfetto *p = context;
	struct part_writer *w = p->busy[number];

	p->run->done += w->next - w->reported;
	w->reported = w->next;
	if (export_flush(p->run, &w->out))
		return -1;
	if (w->next == w->part->count)
		stop_writer(w);
	return 0;
}

/* Give each free writer a part. Returns how many have one. */
static size_t fill_writers(struct perfetto *p)
{
	struct store *store = p->run->store;
	size_t count = 0;

	for (struct part_writer *w = p->writers; w < p->writers + p->share;
	     w++) {
		if (!w->part && p->next_part < store->part_count)
			start_writer(p, w, &store->parts[p->next_part++]);
		if (w->part)
			p->busy[count++] = w;
	}
	return count;
}

int export_perfetto(struct export_run *run)
{
	size_t parts = run->store->part_count;
	struct perfetto p = {
		run,
		.packets.out = &run->out,
		.share = parts < WRITERS_MAX ? parts : WRITERS_MAX,
		.total = store_range(run->store).count,
	};
	struct jobs round = { run->threads, 0, &p, write_block, hand_on_block };
	int status = write_start(&p);

	while (!status && (round.count = fill_writers(&p)))
		status = jobs_run(&round, run->store->report);
	p.packets.sequence = (struct sequence){ parts + 1, 0 };
	if (!status && p.total)
		perfetto_write_facts(run->store, &p.packets);
	for (size_t i = 0; i < p.share; i++)
		stop_writer(&p.writers[i]);
	packets_free(&p.packets);
	shown_free(&p.shown);
	profiles_free(&p.profiles);
	free(p.waits.longest);
	free(p.machines);
	return status;
}
