/* SPDX-License-Identifier: MIT */
/*
 * The handle, and the core that the library and the shim share: attach.c,
 * read.c and fresh.c. The core allocates nothing, leaves errno alone and calls no
 * libc function, so it works before libc is set up.
 */
#ifndef RAWCLOCK_HANDLE_H
#define RAWCLOCK_HANDLE_H

#include <stdbool.h>

#include "rawclock.h"

#define NSEC_PER_SEC 1000000000L

enum rawclock_kind {
	RAWCLOCK_KIND_LIVE,
	RAWCLOCK_KIND_SAVED,
	RAWCLOCK_KIND_DISABLED,
	RAWCLOCK_KIND_NO_PAGE,
};

/**
 * struct rawclock - a handle; nothing in it changes once it is in use
 * @prefix: frozen, since inline readers in old binaries use it
 * @kind: what was opened
 * @fd: for pread(); the program may close or reuse it behind our back
 * @device: with @inode, the file that @fd was opened on
 * @inode: see @device
 * @guarded: check before each pread() that @fd is still that file
 * @echoes: a copy of the page states the length that was asked for; false in a
 *	sandbox that changes the length of reads
 * @path: absolute, to open the page again; "" if it does not fit
 */
struct rawclock {
	struct rawclock_prefix prefix;
	enum rawclock_kind kind;
	int fd;
	uint64_t device;
	uint64_t inode;
	bool guarded;
	bool echoes;
	char path[960];
};

/*
 * Fill @clock from the page at @path, or if that is NULL from the first of the
 * two standard paths that exists. Fails with rawclock_open()'s errors, negated.
 */
int rawclock_attach(struct rawclock *clock, const char *path, bool allow_saved);
void rawclock_detach(struct rawclock *clock);

/*
 * For a program that does not know of the descriptor: check before each pread()
 * that it is still ours. That is a second system call, but on a device such as
 * /dev/net/tun the pread() would block, or take the program's data.
 */
static inline void rawclock_guard_fd(struct rawclock *clock)
{
	clock->guarded = true;
}

/* Whether the handle's descriptor is still open on the same file. */
bool rawclock_owns_fd(const struct rawclock *clock);

/* Whether a line's parameters keep to their limits. */
static inline bool rawclock_slope_is_sane(uint32_t mult, uint32_t shift,
					  uint64_t frac)
{
	return mult && shift <= RAWCLOCK_MAX_SHIFT && !(frac >> shift);
}

/* 0 if the first bytes of a file are a usable page, or else why not. */
int rawclock_page_check(const struct rawclock_page *page);

/* $RAWCLOCK_PATH, or NULL. Not part of the core: it calls libc. */
const char *rawclock_env_path(void);

static inline bool rawclock_is_live(const struct rawclock *clock)
{
	return clock->kind == RAWCLOCK_KIND_LIVE;
}

/* The reads below take a live or a saved page. */
static inline bool rawclock_has_clock(const struct rawclock *clock)
{
	return clock->kind == RAWCLOCK_KIND_LIVE ||
	       clock->kind == RAWCLOCK_KIND_SAVED;
}

/* The time in a valid @domain, with retries, and by pread() if need be. */
int rawclock_page_time(const struct rawclock *clock,
		       enum rawclock_domain domain, uint64_t *ns);

/* The counter and its generation, in the same way. */
int rawclock_page_counter(const struct rawclock *clock, uint64_t *cycles,
			  uint64_t *generation);

/* Whether the counter that @mode names can be read here and now. */
bool rawclock_page_usable(const struct rawclock *clock, uint32_t mode);

/* Ask the module for a private copy of the page, as of this moment. */
int rawclock_page_fresh(const struct rawclock *clock,
			struct rawclock_page *copy);

/* Copy one part of the mapped page to the same place in @copy, untorn. */
int rawclock_page_part(const struct rawclock *clock, struct rawclock_page *copy,
		       size_t offset, size_t size);

#define rawclock_page_get(clock, copy, part)                                  \
	rawclock_page_part(clock, copy, offsetof(struct rawclock_page, part), \
			   sizeof(((struct rawclock_page *)0)->part))

#endif /* RAWCLOCK_HANDLE_H */
