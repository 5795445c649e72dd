// SPDX-License-Identifier: MIT
/* Tell from a program's file how the kernel would start it. */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

#ifdef __x86_64__
#define MACHINE EM_X86_64
#else
#define MACHINE EM_AARCH64
#endif

static bool read_section(int fd, const Elf64_Ehdr *header, size_t index,
			 Elf64_Shdr *section)
{
	off_t at = (off_t)(header->e_shoff + index * sizeof(*section));

	return pread(fd, section, sizeof(*section), at) == sizeof(*section);
}

/* Since Go 1.13 every Go program has this section, even after `strip`. */
static bool is_go(int fd, const Elf64_Ehdr *header)
{
	static const char wanted[] = ".go.buildinfo";
	char name[sizeof(wanted)];
	Elf64_Shdr names, section;

	if (!read_section(fd, header, header->e_shstrndx, &names))
		return false;
	for (size_t i = 0;
	     i < header->e_shnum && read_section(fd, header, i, &section); i++)
		if (pread(fd, name, sizeof(name),
			  (off_t)(names.sh_offset + section.sh_name)) ==
			    sizeof(name) &&
		    !memcmp(name, wanted, sizeof(name)))
			return true;
	return false;
}

static enum program_kind inspect_elf(int fd, const Elf64_Ehdr *header,
				     char interpreter[PATH_MAX])
{
	if (header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_machine != MACHINE)
		return PROGRAM_FOREIGN;

	for (size_t i = 0; i < header->e_phnum; i++) {
		Elf64_Phdr segment;
		off_t at = (off_t)(header->e_phoff + i * sizeof(segment));
		ssize_t got;

		if (pread(fd, &segment, sizeof(segment), at) != sizeof(segment))
			return PROGRAM_UNKNOWN;
		if (segment.p_type != PT_INTERP)
			continue;
		got = pread(fd, interpreter, PATH_MAX - 1,
			    (off_t)segment.p_offset);
		if (got <= 0)
			return PROGRAM_UNKNOWN;
		interpreter[got] = '\0';
		return is_go(fd, header) ? PROGRAM_GO : PROGRAM_DYNAMIC;
	}
	return PROGRAM_STATIC;
}

static enum program_kind inspect(int fd, char interpreter[PATH_MAX])
{
	union {
		Elf64_Ehdr elf;
		char text[257]; /* the kernel reads 256 bytes of a script */
	} start = { .text = "" };
	const char *name = start.text + 2;

	if (pread(fd, &start, sizeof(start.text) - 1, 0) < 0)
		return PROGRAM_UNKNOWN;
	if (!memcmp(start.text, ELFMAG, SELFMAG))
		return inspect_elf(fd, &start.elf, interpreter);
	if (memcmp(start.text, "#!", 2) != 0)
		return PROGRAM_UNKNOWN;
	name += strspn(name, " \t");
	snprintf(interpreter, PATH_MAX, "%.*s", (int)strcspn(name, " \t\n"),
		 name);
	return PROGRAM_SCRIPT;
}

enum program_kind program_inspect(const char *path, char interpreter[PATH_MAX])
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	enum program_kind kind;

	if (fd < 0)
		return PROGRAM_UNKNOWN;
	kind = inspect(fd, interpreter);
	close(fd);
	return kind;
}
