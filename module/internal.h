/* SPDX-License-Identifier: GPL-2.0-only */
/* What the module's kernel-facing files offer one another. */
#ifndef RAWCLOCK_INTERNAL_H
#define RAWCLOCK_INTERNAL_H

#include <linux/fs.h>
#include <linux/wait.h>

#include "writer.h"

/* main.c */
extern struct rawclock_page *rawclock_page;

/* hook.c */
extern struct wait_queue_head rawclock_waiters;
int rawclock_hook_start(void);
void rawclock_hook_stop(void);
void rawclock_copy_now(struct rawclock_page *copy);

/* file.c */
extern const struct file_operations rawclock_fops;

/* fs.c */
extern struct file_system_type rawclock_fs_type;

/*
 * x86.c or arm64.c. rawclock_arch_init() returns the size of the file.
 * rawclock_arch_page() gives the hypervisor's page that belongs at @offset of
 * it, or NULL. rawclock_arch_classify() sets the counter, the reason and
 * sched_unstable of @reading, under the timekeeper's lock.
 */
u32 rawclock_arch_init(void);
const void *rawclock_arch_page(unsigned long offset);
void rawclock_arch_classify(struct rawclock_reading *reading);

#endif /* RAWCLOCK_INTERNAL_H */
