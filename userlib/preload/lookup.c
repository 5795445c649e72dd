// SPDX-License-Identifier: MIT
/*
 * Find a function in the loaded objects, as dlsym(RTLD_NEXT) would.
 *
 * dlsym() locks and may allocate, and jemalloc reads the clock while it starts.
 * Putting it off until our constructor is no cure: other libraries' run first,
 * and their calls would miss a preload behind us. The list that the loader
 * keeps for debuggers is plain data, and complete before any of them runs.
 */
#include <link.h>

#include "preload.h"

#ifdef __x86_64__
#define VDSO_GETTIME "__vdso_clock_gettime"
#else
#define VDSO_GETTIME "__kernel_clock_gettime"
#endif

#define VERSION_HIDDEN 0x8000

#pragma weak _r_debug /* glibc */
extern struct r_debug *_dl_debug_addr WEAK; /* musl */

static uintptr_t distance(uintptr_t a, uintptr_t b)
{
	return a > b ? a - b : b - a;
}

static const void *table(const struct link_map *object, Elf64_Sxword tag)
{
	for (const Elf64_Dyn *dyn = object->l_ld; dyn && dyn->d_tag; dyn++) {
		uintptr_t as_is = dyn->d_un.d_ptr;
		uintptr_t moved = as_is + object->l_addr;
		uintptr_t near = (uintptr_t)dyn;

		if (dyn->d_tag != tag)
			continue;
		/* glibc relocates these in place, unless they are read-only. */
		if (distance(as_is, near) < distance(moved, near))
			return (const void *)as_is;
		return (const void *)moved;
	}
	return NULL;
}

/* The function that symbol @index defines, if it is @name's default version. */
static gettime_t match(const struct link_map *object, uint32_t index,
		       const char *name)
{
	const Elf64_Versym *versions = table(object, DT_VERSYM);
	const Elf64_Sym *symbols = table(object, DT_SYMTAB);
	const char *strings = table(object, DT_STRTAB);
	const Elf64_Sym *symbol;
	const char *rest;

	if (!symbols || !strings)
		return NULL;
	symbol = &symbols[index];
	rest = after_prefix(strings + symbol->st_name, name);
	if (!rest || *rest || symbol->st_shndx == SHN_UNDEF ||
	    ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ||
	    (versions && (versions[index] & VERSION_HIDDEN)))
		return NULL;
	return (gettime_t)(object->l_addr + symbol->st_value);
}

/* Four words, a Bloom filter, the buckets, and a chain of hashes. */
static gettime_t search_gnu(const struct link_map *object,
			    const uint32_t *words, const char *name)
{
	const uint32_t *buckets = words + 4 + 2 * (size_t)words[2];
	const uint32_t *chain = buckets + words[0] - words[1];
	uint32_t hash = 5381;

	for (const char *c = name; *c; c++)
		hash = hash * 33 + (unsigned char)*c;
	for (uint32_t i = buckets[hash % words[0]]; i; i++) {
		gettime_t found = match(object, i, name);

		if (found || (chain[i] & 1))
			return found;
	}
	return NULL;
}

static gettime_t search(const struct link_map *object, const char *name)
{
	const uint32_t *gnu = table(object, DT_GNU_HASH);
	const uint32_t *sysv = table(object, DT_HASH);
	gettime_t found = NULL;

	if (gnu && gnu[0])
		return search_gnu(object, gnu, name);
	/* The old kind of table is rare; its second word counts the symbols. */
	for (uint32_t i = 1; sysv && i < sysv[1] && !found; i++)
		found = match(object, i, name);
	return found;
}

static const struct link_map *first_object(void)
{
	if (&_dl_debug_addr)
		return _dl_debug_addr->r_map;
	return &_r_debug ? _r_debug.r_map : NULL;
}

gettime_t find_next_gettime(void)
{
	const struct link_map *object = first_object();
	gettime_t found = NULL;

	while (object && object->l_ld != _DYNAMIC)
		object = object->l_next;
	/* The vDSO has a clock_gettime too, which does not set errno. */
	while (!found && object && object->l_next) {
		object = object->l_next;
		if (!search(object, VDSO_GETTIME))
			found = search(object, "clock_gettime");
	}
	return found;
}

gettime_t find_vdso_gettime(void)
{
	const struct link_map *object = first_object();
	gettime_t found = NULL;

	for (; object && !found; object = object->l_next)
		found = search(object, VDSO_GETTIME);
	return found;
}
