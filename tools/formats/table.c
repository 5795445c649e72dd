// SPDX-License-Identifier: MIT
/* Look up and list the input formats that format-list.h names. */
#include <stdio.h>
#include <strings.h>

#include "common/macros.h"
#include "table.h"

#define ADDRESS(name) (&(name))

const struct format *const format_table[] = { FORMAT_LIST(ADDRESS), NULL };

static bool has_name(const struct format *format, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(format->aliases); i++)
		if (format->aliases[i] && !strcasecmp(name, format->aliases[i]))
			return true;
	return !strcasecmp(name, format->name);
}

const struct format *format_find(const char *name)
{
	for (int i = 0; format_table[i]; i++)
		if (has_name(format_table[i], name))
			return format_table[i];
	return NULL;
}

void format_list_names(char *text, size_t size)
{
	size_t used = 0;

	for (int i = 0; format_table[i] && used < size; i++) {
		const char *separator = format_table[i + 1] ? ", " : " or ";

		used += snprintf(text + used, size - used, "%s%s",
				 i ? separator : "", format_table[i]->name);
	}
}

void format_list_summaries(char *text, size_t size, bool binary)
{
	size_t used = 0;

	for (int i = 0; format_table[i] && used < size; i++)
		if (binary || format_has_reader(format_table[i]))
			used += snprintf(text + used, size - used,
					 "  %-11s %s\n", format_table[i]->name,
					 format_table[i]->summary);
}
