// SPDX-License-Identifier: MIT
/* What a process was started with, even if libc is old or not yet set up. */
#include <sys/auxv.h>
#include <unistd.h>

#include "preload.h"
#include "sys.h"

#pragma weak environ
#pragma weak getauxval /* since glibc 2.16 */
extern void *__libc_stack_end WEAK; /* glibc */

static long ask(long number)
{
	return sys_call(number, 0, 0, 0, 0, 0);
}

static bool is_privileged(void)
{
	if (getauxval)
		return getauxval(AT_SECURE);
	return ask(SYS_getuid) != ask(SYS_geteuid) ||
	       ask(SYS_getgid) != ask(SYS_getegid);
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

const char *trusted_variable(const char *name)
{
	for (char **entry = variables(); entry && *entry; entry++) {
		const char *rest = after_prefix(*entry, name);

		if (rest && *rest == '=')
			return rest[1] && !is_privileged() ? rest + 1 : NULL;
	}
	return NULL;
}
