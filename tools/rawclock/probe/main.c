// SPDX-License-Identifier: MIT
/*
 * A dynamic program for any libc, which `rawclock check` carries inside itself.
 * It names no symbol versions, and asks for libc.so.6, which musl answers too.
 */
#include <link.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "probe.h"

#pragma GCC visibility push(default)
extern const char rawclock_preload_version[] __attribute__((weak));
#pragma GCC visibility pop

static const char loader[PROBE_LOADER_SIZE]
	__attribute__((used, section(".interp"))) = "/";

/* The library refers to this, which old images lack. We name our own page. */
char *secure_getenv(const char *name)
{
	return NULL;
}

static int contains(const struct dl_phdr_info *object, uintptr_t address)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    address - object->dlpi_addr - segment->p_vaddr <
			    segment->p_memsz)
			return 1;
	}
	return 0;
}

static int find_provider(struct dl_phdr_info *object, size_t size, void *data)
{
	struct probe_report *report = data;
	const char *name = object->dlpi_name;

	if (!contains(object, (uintptr_t)clock_gettime))
		return 0;
	report->shim_is_first =
		contains(object, (uintptr_t)rawclock_preload_version);
	for (size_t i = 0; i < sizeof(report->provider) - 1 && name[i]; i++)
		report->provider[i] = name[i];
	return 1;
}

__attribute__((used)) static int probe(int argc, char **argv)
{
	static struct probe_report report;

	report.has_shim = !!rawclock_preload_version;
	dl_iterate_phdr(find_provider, &report);
	probe_measure(argv[1], &report);
	return write(PROBE_FD, &report, sizeof(report)) != sizeof(report);
}

/*
 * __libc_start_main(probe, argc, argv, NULL, NULL, the loader's exit hook,
 * stack). The build machine's own start file would tie us to its libc.
 */
__asm__(".pushsection .text\n"
	".globl _start\n"
	"_start:\n"
#ifdef __x86_64__
	"	endbr64\n"
	"	mov %rdx, %r9\n"
	"	lea probe(%rip), %rdi\n"
	"	mov (%rsp), %rsi\n"
	"	lea 8(%rsp), %rdx\n"
	"	xor %ecx, %ecx\n"
	"	xor %r8d, %r8d\n"
	"	push %rsp\n"
	"	push (%rsp)\n"
	"	call *__libc_start_main@GOTPCREL(%rip)\n"
#else
	"	hint 34\n" /* bti c */
	"	mov x5, x0\n"
	"	adr x0, probe\n"
	"	ldr x1, [sp]\n"
	"	add x2, sp, 8\n"
	"	mov x3, 0\n"
	"	mov x4, 0\n"
	"	mov x6, sp\n"
	"	bl __libc_start_main\n"
#endif
	".popsection\n");
