/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading and unloading modules, and reading what they log. */
#ifndef RAWCLOCK_TEST_MODULE_H
#define RAWCLOCK_TEST_MODULE_H

#include "util.h"

/* Reasons to skip, or NULL. */
const char *lacks_module(void);
const char *lacks_enabled_module(void);
const char *lacks_reloadable_module(void);
const char *lacks_test_module(const char *name);

bool module_is_loaded(const char *name);

/* From the directory of $RAWCLOCK_KO if that is set, else by modprobe. */
bool module_load(const char *name, const char *parameter);

/* 0 or -errno, as rmmod would get. */
int module_unload(const char *name);

/* Unload rawclock, if it is loaded, once its users are gone; load it anew. */
bool module_reload(const char *parameter);

/* A descriptor for the kernel's messages from now on, or -1. */
int log_open(void);

/* There is no message from rawclock left to take. */
bool log_is_quiet(int log);

/* Take rawclock's messages until one holds @phrase. */
bool log_wait_for(int log, const char *phrase);

#endif /* RAWCLOCK_TEST_MODULE_H */
