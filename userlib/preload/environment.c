// SPDX-License-Identifier: MIT
/* What a process was started with, even if libc is old or not yet set up. */
#include <sys/auxv.h>
#include <unistd.h>

#include "preload.h"

#pragma weak environ
#pragma weak getauxval /* since glibc 2.16 */
extern void *__libc_stack_end WEAK; /* glibc */
extern int __libc_enable_secure WEAK; /* glibc */

bool is_privileged(void)
{
	if (getauxval)
		return getauxval(AT_SECURE);
	return !&__libc_enable_secure || __libc_enable_secure;
}

static char **after_list(char **word)
{
	while (*word)
		word++;
	return word + 1;
}

/* The stack starts with argc, and three lists: argv, the variables and the auxv. */
static char **first_variables(void)
{
	if (!&__libc_stack_end)
		return NULL;
	return after_list((char **)__libc_stack_end + 1);
}

/* glibc sets environ only in its constructor. */
static char **variables(void)
{
	return &environ && environ ? environ : first_variables();
}

static unsigned long aux_value(unsigned long type)
{
	char **first;

	if (getauxval)
		return getauxval(type);
	first = first_variables();
	if (!first)
		return 0;
	for (const Elf64_auxv_t *entry = (const void *)after_list(first);
	     entry->a_type; entry++)
		if (entry->a_type == type)
			return entry->a_un.a_val;
	return 0;
}

struct rawclock_auxv process_auxv(void)
{
	return (struct rawclock_auxv){
		.vdso = aux_value(AT_SYSINFO_EHDR),
		.page_size = aux_value(AT_PAGESZ),
		.hwcap2 = aux_value(AT_HWCAP2),
	};
}

/*
 * A setuid program may make its ids equal and start another, which would then
 * trust the variable. So it is not only ignored but emptied, in place: to take
 * out the entry would move the end of the list, behind which some runtimes look
 * for the auxiliary vector. The caller may have passed the name more than once.
 */
const char *trusted_variable(const char *name)
{
	for (char **entry = variables(); entry && *entry; entry++) {
		char *rest = (char *)after_prefix(*entry, name);

		if (!rest || *rest != '=')
			continue;
		if (!is_privileged())
			return rest[1] ? rest + 1 : NULL;
		if (rest[1])
			rest[1] = '\0';
	}
	return NULL;
}
