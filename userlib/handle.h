/* SPDX-License-Identifier: MIT */
/*
 * The handle, and the core that the library and the shim share; build.mk lists
 * its files. The core allocates nothing, leaves errno alone and calls no libc
 * function, so it works before libc is set up.
 */
#ifndef RAWCLOCK_HANDLE_H
#define RAWCLOCK_HANDLE_H

#include <stdbool.h>

#include "rawclock.h"
#include "vdso.h"

#define NOINLINE __attribute__((noinline))

enum rawclock_kind {
	RAWCLOCK_KIND_MODULE,
	RAWCLOCK_KIND_SERVED,
	RAWCLOCK_KIND_SAVED,
	RAWCLOCK_KIND_DISABLED,
	RAWCLOCK_KIND_NO_PAGE,
};

/**
 * struct rawclock - a handle; only @vdso and @gave_up change once it is in use
 * @prefix: frozen, since inline readers in old binaries use it. Every read of
 *	the counter goes through its page, which is @page or the blank page.
 * @vdso: for a served page of this very kernel, the kernel's data; else zeros
 * @page: the mapped file
 * @kind: what was opened
 * @fd: for pread(); the program may close or reuse it behind our back
 * @device: with @inode, the file that @fd was opened on
 * @inode: see @device
 * @guarded: check before each pread() that @fd is still that file
 * @echoes: a copy of the page states the length that was asked for; false in a
 *	sandbox that changes the length of reads
 * @gave_up: 1 + the line's seqcount when a wait for a renewal last failed
 * @path: absolute, to open the page again; "" if it does not fit
 */
struct rawclock {
	struct rawclock_prefix prefix;
	struct rawclock_vdso vdso;
	const struct rawclock_page *page;
	enum rawclock_kind kind;
	int fd;
	uint64_t device;
	uint64_t inode;
	bool guarded;
	bool echoes;
	uint32_t gave_up;
	char path[864];
};

/* For rawclock_attach(): do not wait for a publisher, but accept its idle page. */
#define RAWCLOCK_ATTACH_NO_WAIT 0x100
/* Refuse at once a served page that its publisher does not keep up to date. */
#define RAWCLOCK_ATTACH_CURRENT 0x200
/* Accept any user's page. This is for looking into a page, not for its time. */
#define RAWCLOCK_ATTACH_ANY_OWNER 0x400

/* It is never ready, so inline readers call the library. */
extern const struct rawclock_page rawclock_blank_page
	__attribute__((visibility("hidden")));

/*
 * Fill @clock from the page at @path, or if that is NULL from the first of the
 * two standard paths that exists. @flags are RAWCLOCK_OPEN_SAVED and the three
 * above. Fails with rawclock_open()'s errors, negated.
 */
int rawclock_attach(struct rawclock *clock, const char *path,
		    unsigned int flags, const struct rawclock_auxv *auxv);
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

/* 0 if no other ordinary user can change the file @fd at @path, or -errno. */
int rawclock_owner_check(int fd, const char *path);

/* These three are not part of the core, because they call libc. */
struct rawclock_auxv rawclock_auxv_get(void);
/* $RAWCLOCK_PATH, or NULL. */
const char *rawclock_env_path(void);
/* rawclock_open(), but with the flags of rawclock_attach() too. */
struct rawclock *rawclock_open_with(const char *path, unsigned int flags);

static inline bool rawclock_is_served(const struct rawclock *clock)
{
	return clock->kind == RAWCLOCK_KIND_SERVED;
}

/* Whether the page is served, and we run on the kernel of its publisher. */
static inline bool rawclock_same_kernel(const struct rawclock *clock)
{
	return clock->vdso.raw.head;
}

/* The reads below take only a handle for which this is true. */
static inline bool rawclock_has_clock(const struct rawclock *clock)
{
	return clock->kind != RAWCLOCK_KIND_DISABLED &&
	       clock->kind != RAWCLOCK_KIND_NO_PAGE;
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
int rawclock_module_copy(const struct rawclock *clock,
			 struct rawclock_page *copy);

/*
 * Ask the module for the raw time between two reads of the mapped page, @tries
 * times. Returns how often its answer was not between them, and then sets @ahead
 * to the nanoseconds by which the mapped reads were later. Returns 0 if the page
 * is not the module's, or is not ready.
 */
int rawclock_count_disagreements(const struct rawclock *clock, int tries,
				 int64_t *ahead);

/* Whether this process's counter proved not to be the host's. */
static inline bool rawclock_counter_is_foreign(const struct rawclock *clock)
{
	return !rawclock_is_served(clock) && clock->prefix.page != clock->page;
}

/* One try at copying a part of the page, or an entry of its journal. */
enum rawclock_outcome rawclock_try_copy(const void *part, void *copy,
					size_t size);

/* What a read has spent on its tries. It starts as zeros. */
struct rawclock_effort {
	int tries;
	int naps;
};

/* After a try: pause or sleep if another one may succeed, and say whether. */
bool rawclock_try_again(const struct rawclock *clock,
			enum rawclock_outcome outcome,
			struct rawclock_effort *effort);

/* Copy one part of the mapped page to the same place in @copy, untorn. */
int rawclock_page_part(const struct rawclock *clock, struct rawclock_page *copy,
		       size_t offset, size_t size);

#define rawclock_page_get(clock, copy, part)                                  \
	rawclock_page_part(clock, copy, offsetof(struct rawclock_page, part), \
			   sizeof(((struct rawclock_page *)0)->part))

#endif /* RAWCLOCK_HANDLE_H */
