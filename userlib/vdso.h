/* SPDX-License-Identifier: MIT */
/*
 * Read the kernel's clocks from the data that it gives to every process's vDSO.
 * That data is never out of date, so it needs neither the module nor a publisher.
 *
 * It has one record for the raw clock, and one for the other clocks. Neither
 * their place nor their layout is an ABI. So vdso-find.c searches for them, and
 * no counter is used until the times from it have been proven: each clock must
 * lie between two answers of the system call. Until then, and on a counter that
 * userspace cannot read, vdso.c makes that system call instead.
 *
 * In a time namespace, the kernel puts the namespace's offsets where the records
 * were, and the records on a later page. They still hold the host's clocks. A
 * process can enter or leave a namespace at any time, and that later page raises
 * SIGBUS outside one. So every read starts at the first page, as the vDSO's does.
 */
#ifndef RAWCLOCK_VDSO_H
#define RAWCLOCK_VDSO_H

#include <stdbool.h>

#include "rawclock.h"
#include "sys.h"

/* The kernel's enum vdso_clock_mode. */
#define VDSO_MODE_NONE 0
#define VDSO_MODE_NATIVE RAWCLOCK_VDSO_NATIVE
#define VDSO_MODE_PVCLOCK 2 /* on arm64, the timer again */
#define VDSO_MODE_HVCLOCK 3
#define VDSO_MODE_TIMENS INT32_MAX

#ifdef __x86_64__
#define VDSO_MODE_LAST VDSO_MODE_HVCLOCK
#else
#define VDSO_MODE_LAST VDSO_MODE_PVCLOCK
#endif

/* The values of getauxval() that the core needs; 0 for one that is missing. */
struct rawclock_auxv {
	unsigned long vdso;
	unsigned long page_size;
	unsigned long hwcap2;
};

/**
 * struct rawclock_vdso - where the kernel's data is
 * @raw: the record of the raw clock, on the first page
 * @mono: the same for the other clocks
 * @mode: the latest clock mode that was proven, or VDSO_UNPROVEN
 * @failed: the second of realtime in which a proof or a search last failed
 * @timens: how much further the records are in a time namespace; 0 until known
 * @hypervisor: kvm-clock's and Hyper-V's record, once their mode was proven
 * @image: the address of the vDSO, which the data's pages precede
 * @page_size: the size of those pages
 *
 * Any reader may store to @mode, @failed, @timens and @hypervisor. Each is one
 * word, and any value that was once right stays right, so there is no lock.
 */
struct rawclock_vdso {
	struct rawclock_vdso_record raw;
	struct rawclock_vdso_record mono;
	uint32_t mode;
	uint32_t failed;
	long timens;
	const void *hypervisor[2];
	const char *image;
	long page_size;
};

#define VDSO_UNPROVEN UINT32_MAX

/* Fill @vdso. Returns false if there is no such data, as in gVisor. */
bool rawclock_vdso_find(struct rawclock_vdso *vdso,
			const struct rawclock_auxv *auxv);

/* Try to prove the kernel's present counter, which @vdso does not know. */
void rawclock_vdso_learn(struct rawclock_vdso *vdso);

/* One try at filling the line and the POSIX clocks of the snapshot in @copy. */
enum rawclock_outcome rawclock_vdso_try_copy(const struct rawclock_vdso *vdso,
					     struct rawclock_page *copy);

/* The same with retries. Returns false if only a system call gives the time. */
bool rawclock_vdso_read(const struct rawclock_vdso *vdso,
			struct rawclock_page *copy);

/* The host's time in a POSIX @domain, by a system call. */
uint64_t rawclock_vdso_ask(const struct rawclock_vdso *vdso,
			   enum rawclock_domain domain);

/* A line on which the raw time itself stands in for the counter. */
extern const struct rawclock_page_line rawclock_identity_line
	__attribute__((visibility("hidden")));

/* As rawclock_vdso_read(), but by system calls and on the identity line. */
void rawclock_vdso_ask_all(const struct rawclock_vdso *vdso,
			   struct rawclock_page *copy);

/* The host's realtime minus its monotonic, exactly and on any counter. */
uint64_t rawclock_vdso_wall_offset(const struct rawclock_vdso *vdso);

/* The RAWCLOCK_COUNTER_* of a clock mode that userspace can read. */
RAWCLOCK_HOT uint32_t rawclock_vdso_kind(uint32_t mode)
{
#ifdef __x86_64__
	return mode;
#else
	return RAWCLOCK_COUNTER_CNTVCT;
#endif
}

RAWCLOCK_HOT clockid_t rawclock_clock_id(enum rawclock_domain domain)
{
	static const uint8_t ids[] = {
		[RAWCLOCK_RAW] = CLOCK_MONOTONIC_RAW,
		[RAWCLOCK_MONOTONIC] = CLOCK_MONOTONIC,
		[RAWCLOCK_BOOTTIME] = CLOCK_BOOTTIME,
		[RAWCLOCK_REALTIME] = CLOCK_REALTIME,
		[RAWCLOCK_TAI] = CLOCK_TAI,
	};

	return ids[domain];
}

/* The @record that holds the host's clocks now, if its place is known. */
RAWCLOCK_HOT struct rawclock_vdso_record
rawclock_vdso_host(const struct rawclock_vdso *vdso,
		   struct rawclock_vdso_record record)
{
	if (RAWCLOCK_RARELY(RAWCLOCK_LOAD(record.head->mode) ==
			    VDSO_MODE_TIMENS)) {
		long further = RAWCLOCK_LOAD(vdso->timens);

		record.head = (const void *)record.head + further;
		record.tail = (const void *)record.tail + further;
	}
	return record;
}

/* Read the counter of the clock @mode, if that has been proven. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_vdso_counter(const struct rawclock_vdso *vdso, uint32_t mode, int how,
		      uint64_t *cycles)
{
	if (RAWCLOCK_RARELY(mode != RAWCLOCK_LOAD(vdso->mode)))
		return RAWCLOCK_TRY_UNREADABLE;
#ifdef __x86_64__
	if (RAWCLOCK_RARELY(mode != VDSO_MODE_NATIVE)) {
		const void *record = RAWCLOCK_LOAD(
			vdso->hypervisor[mode - VDSO_MODE_PVCLOCK]);
		struct rawclock_point now = { 0 };
		enum rawclock_outcome outcome =
			mode == VDSO_MODE_PVCLOCK ?
				rawclock_read_pvclock(record, NULL, how, &now) :
				rawclock_read_hvclock(record, NULL, how, &now);

		*cycles = now.cycles;
		return outcome;
	}
#endif
	*cycles = rawclock_arch_counter(how);
	return RAWCLOCK_TRY_DONE;
}

/* One try at a POSIX @domain. Only for raw does @now get more than the time. */
RAWCLOCK_HOT enum rawclock_outcome
rawclock_vdso_try(const struct rawclock_vdso *vdso, enum rawclock_domain domain,
		  int how, struct rawclock_tick *now)
{
	struct rawclock_vdso_record record = rawclock_vdso_host(
		vdso, domain == RAWCLOCK_RAW ? vdso->raw : vdso->mono);
	uint32_t begin = rawclock_seq_begin(&record.head->seq);

	return rawclock_vdso_counter(vdso, RAWCLOCK_LOAD(record.head->mode), how, &now->cycles) ?:
		       rawclock_vdso_finish(record, rawclock_clock_id(domain),
					    begin, now);
}

#endif /* RAWCLOCK_VDSO_H */
