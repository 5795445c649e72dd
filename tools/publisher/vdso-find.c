// SPDX-License-Identifier: MIT
/*
 * Search for the vDSO's records. Every aligned offset of every readable page is
 * a candidate, in both layouts. For a hypervisor's counter, every page is also a
 * candidate for the hypervisor's record. Only the proof decides.
 *
 * In a time namespace the kernel moves the real records to another of the pages.
 * They still hold the host's clocks, and the vDSO adds the namespace's offsets.
 */
#include <errno.h>

#include "vdso.h"
#include "vvar.h"

/**
 * struct search - what has been proven so far
 * @vdso: lends its counter to each proof, and receives the records
 * @vvar: the pages
 * @raws: how many records have the raw clock
 * @monos: how many have monotonic
 * @kind: the kind of counter in the latest proof that held
 * @record: the hypervisor's record in that proof
 */
struct search {
	struct vdso *vdso;
	struct vvar vvar;
	int raws;
	int monos;
	uint32_t kind;
	const void *record;
};

static void try_on_counter(struct search *search,
			   const struct vdso_record *record)
{
	struct vdso *vdso = search->vdso;

	if (vdso_prove(vdso, record, CLOCK_MONOTONIC_RAW)) {
		vdso->raw = *record;
		search->raws++;
	} else if (vdso_prove(vdso, record, CLOCK_MONOTONIC)) {
		vdso->mono = *record;
		search->monos++;
	} else {
		return;
	}
	search->kind = vdso->counter.kind;
	search->record = vdso->counter.record;
}

static void try_record(struct search *search, const char *head, size_t gap)
{
	struct vdso_record record = {
		.head = (const void *)head,
		.tail = (const void *)(head + sizeof(*record.head) + gap),
	};
	struct counter *counter = &search->vdso->counter;
	uint64_t mask = RAWCLOCK_LOAD(record.tail->mask);

	counter->kind = counter_kind(RAWCLOCK_LOAD(record.head->mode));
	/* A mask is a run of ones, and has at least 32 for these counters. */
	if (!counter->kind || mask < UINT32_MAX || mask & (mask + 1))
		return;
	for (size_t i = 0; i < search->vvar.count; i++) {
		counter->record = search->vvar.pages[i];
		try_on_counter(search, &record);
		if (!counter_has_record(counter->kind))
			break;
	}
}

static void try_page(struct search *search, const char *page)
{
	const size_t word = sizeof(uint64_t);
	const char *last = page + search->vvar.page_size - word -
			   sizeof(struct vdso_head) - sizeof(struct vdso_tail);

	for (const char *head = page; head <= last; head += word) {
		try_record(search, head, 0);
		try_record(search, head, word);
	}
}

int vdso_find(struct vdso *vdso)
{
	struct search search = { .vdso = vdso };
	int err = vvar_list(&search.vvar);

	vdso->timens = host_timens_offsets(0);
	for (size_t i = 0; i < search.vvar.count; i++)
		try_page(&search, search.vvar.pages[i]);
	vdso->counter.kind = search.kind;
	vdso->counter.record = search.record;
	if (search.raws == 1 && search.monos == 1)
		return 0;
	vdso->raw.head = NULL;
	return err ? err : -ENODATA;
}
