// SPDX-License-Identifier: MIT
/*
 * If perf and ftrace have both traced the scheduler, each switch comes twice, and
 * Perfetto would make nonsense of that. So the first part that has a switch on a
 * CPU owns that CPU until its own switches are over, and the other part's copy of
 * the last one has passed.
 */
#include "common/hash.h"
#include "perfetto.h"

/**
 * struct cpus - who draws the CPUs at one time
 * @run: the output
 * @owners: for each CPU, the number of the part that owns it, plus 1
 * @switches: for each CPU, a hash of the last switch that was drawn on it
 * @warned: the warning is given only once
 */
struct cpus {
	const struct export_run *run;
	struct id_map owners;
	struct id_map switches;
	bool warned;
};

static void shadow(struct cpus *cpus, const struct part *owner,
		   const struct part *part, struct record *record)
{
	record->is_shadowed = true;
	if (!cpus->warned)
		report_warning(
			cpus->run->store->report,
			"warning: %s and %s both trace the scheduler; while they do, the CPUs are drawn from the first, and the events of the second are instants",
			owner->name, part->name);
	cpus->warned = true;
}

static int claim_cpu(void *context, struct part *part, struct record *record)
{
	struct cpus *cpus = context;
	const struct store *store = cpus->run->store;
	uint32_t owner, hash;
	struct event event;
	uint64_t key;

	if (!record_is_sched(record))
		return 0;
	if (part_get(part, record, &event))
		return -1;
	key = (uint64_t)cpus->run->census.parts[part->number].space << 32 |
	      event.cpu;
	owner = id_map_get(&cpus->owners, key);
	/* This is not 0, and differs between two switches in a row. */
	hash = hash_word(hash_word(0, event.sched.prev.tid),
			 event.sched.next.tid) |
	       1;

	if (owner && owner - 1 != part->number &&
	    (record->time <= store->parts[owner - 1].last_switch ||
	     hash == id_map_get(&cpus->switches, key)))
		shadow(cpus, &store->parts[owner - 1], part, record);
	else if (record->kind == EVENT_SWITCH &&
		 (id_map_put(&cpus->owners, key, part->number + 1) ||
		  id_map_put(&cpus->switches, key, hash)))
		return report_no_memory(store->report);
	return 0;
}

int perfetto_share_cpus(struct export_run *run)
{
	bool is_traced[STORE_MAX_PARTS] = {}, is_shared = false;
	struct cpus cpus = { .run = run };
	int status;

	for (size_t i = 0; i < run->store->part_count; i++) {
		bool *space = &is_traced[run->census.parts[i].space];

		is_shared |= *space && run->store->parts[i].has_sched;
		*space |= run->store->parts[i].has_sched;
	}
	status = is_shared ? store_each(run->store, claim_cpu, &cpus) : 0;
	id_map_free(&cpus.owners);
	id_map_free(&cpus.switches);
	return status;
}
