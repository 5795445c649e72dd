// SPDX-License-Identifier: MIT
/* Decide whether a served page is this kernel's, or a sandbox's host's, or dead. */
#include <errno.h>

#include "served.h"

#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"
#define BOOT_ID_LENGTH 36

/* Far more than a live page is ever off, and far less than a reboot takes. */
#define MAX_WALL_DISTANCE_NS (2 * NSEC_PER_SEC)

static bool has_boot_id(const uint8_t id[16])
{
	char text[BOOT_ID_LENGTH];
	int fd = sys_open(BOOT_ID_PATH), digit = 0;
	long got;

	if (fd < 0)
		return false;
	got = sys_pread(fd, text, sizeof(text), 0);
	sys_close(fd);
	for (long i = 0; i < got && digit < 32; i++) {
		int value = id[digit / 2] >> (digit & 1 ? 0 : 4) & 0xf;

		if (text[i] == "0123456789abcdef"[value])
			digit++;
		else if (text[i] != '-')
			return false;
	}
	return digit == 32;
}

/*
 * Any of three things shows that the page was made on this boot of this kernel.
 * Its snapshot lies on the kernel's line until a suspend or a change of counter.
 * It has the kernel's offset of realtime until a suspend or a step. And its id is
 * the boot's for good, but a container may have another id, or no /proc.
 */
static bool is_from_this_kernel(const struct rawclock *clock)
{
	const struct rawclock_page_snapshot *snap = &clock->page->snapshot;
	struct rawclock_tick now;

	return !rawclock_try_kernel_line(clock, RAWCLOCK_ORDERED(clock),
					 &now) ||
	       has_boot_id(clock->page->header.id) ||
	       RAWCLOCK_LOAD(snap->realtime) - RAWCLOCK_LOAD(snap->monotonic) ==
		       rawclock_vdso_wall_offset(&clock->vdso);
}

static int attach_on_kernel(const struct rawclock *clock, unsigned int flags)
{
	struct rawclock_tick now;
	int naps = 0;

	/* The page may be in an update, or its publisher may be about to poll. */
	while (!is_from_this_kernel(clock))
		if (flags & (RAWCLOCK_ATTACH_CURRENT |
			     RAWCLOCK_ATTACH_NO_WAIT) ||
		    !rawclock_served_nap(clock, &naps))
			return rawclock_is_leased(
				       RAWCLOCK_LOAD(clock->page->line.mode)) ?
				       -ETIME :
				       -ENOLINK;
	if (flags & RAWCLOCK_ATTACH_CURRENT &&
	    rawclock_served_try_page(clock, &now) == RAWCLOCK_TRY_UNREADABLE)
		return rawclock_served_error(clock);
	/* Who asks for a saved page wants the file's content, and not the kernel's. */
	if (flags & RAWCLOCK_OPEN_SAVED)
		return rawclock_served_await(clock, &now);
	return 0;
}

static bool agrees_with_wall_clock(const struct rawclock_page_snapshot *snap,
				   uint64_t raw)
{
	uint64_t ahead = RAWCLOCK_LOAD(snap->realtime) + raw -
			 RAWCLOCK_LOAD(snap->raw) -
			 sys_clock_ns(CLOCK_REALTIME);

	return ahead + MAX_WALL_DISTANCE_NS <= 2 * MAX_WALL_DISTANCE_NS;
}

/*
 * The lease alone is no proof of life: after a reboot, or on another host, the
 * counter may pass through the lease of an old file. Such a file has the wrong
 * time of day. So may a sandbox, and then we wait to see the publisher at work.
 */
static int attach_in_sandbox(const struct rawclock *clock, unsigned int flags)
{
	const struct rawclock_page_snapshot *snap = &clock->page->snapshot;
	uint32_t seq = RAWCLOCK_LOAD(snap->seq);
	struct rawclock_tick now;
	enum rawclock_outcome outcome = rawclock_served_try_page(clock, &now);
	int err, naps = 0;

	if (outcome == RAWCLOCK_TRY_UNREADABLE &&
	    flags & RAWCLOCK_ATTACH_CURRENT)
		return rawclock_served_error(clock);
	if (outcome && flags & RAWCLOCK_ATTACH_NO_WAIT &&
	    !(flags & RAWCLOCK_OPEN_SAVED))
		return 0;
	err = rawclock_served_await(clock, &now);
	if (err)
		return err;
	if (agrees_with_wall_clock(snap, now.ns))
		return 0;
	while (RAWCLOCK_LOAD(snap->seq) == seq)
		if (!rawclock_served_nap(clock, &naps))
			return -ETIME;
	return 0;
}

int rawclock_served_attach(struct rawclock *clock, unsigned int flags,
			   const struct rawclock_auxv *auxv)
{
	int err = rawclock_vdso_find(&clock->vdso, auxv) ?
			  attach_on_kernel(clock, flags) :
			  attach_in_sandbox(clock, flags);

	if (err)
		return err;
	/* The inline reads of no release may take a time from the page itself. */
	clock->prefix.page = &rawclock_blank_page;
	clock->prefix.how |= RAWCLOCK_HOW_SERVED;
	clock->prefix.raw.head = (const void *)&rawclock_blank_page;
	clock->prefix.raw.tail = (const void *)&rawclock_blank_page;
	if (clock->vdso.mode == VDSO_MODE_NATIVE)
		clock->prefix.raw = clock->vdso.raw;
	return 0;
}
