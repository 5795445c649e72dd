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

int cpu_how(void)
{
	return getauxval ? rawclock_cpu_how(getauxval(AT_HWCAP2)) : 0;
}

static char **variables(void)
{
	char **word;

	if (&environ && environ)
		return environ;
	if (!&__libc_stack_end)
		return NULL;

	/* Before glibc's constructor: argc, argv and NULL, then the variables. */
	word = (char **)__libc_stack_end + 1;
	while (*word)
		word++;
	return word + 1;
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
