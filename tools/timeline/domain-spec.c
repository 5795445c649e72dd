// SPDX-License-Identifier: MIT
/* Parse the name of a domain, and load the file that it names. */
#include <string.h>

#include "domain-spec.h"

int domain_spec_parse(struct domain_spec *spec, const char *text,
		      struct report *report)
{
	const char *equals = strchrnul(text, '=');
	const struct domain *domain = domain_find(text, equals - text);
	struct buffer others = {};

	/* Only a Go trace can be given as the log instead. */
	if (domain && (domain->has_file || !*equals)) {
		*spec = domain_spec_of(
			domain, *equals && equals[1] ? equals + 1 : NULL);
		if (spec->path || spec->axis != AXIS_NSYS)
			return 0;
	}
	domain_list_others(&others, false);
	report_error(report,
		     "unknown domain '%s'; use one of " DOMAIN_NAMES "%s", text,
		     others.data ?: "");
	buffer_free(&others);
	return -1;
}

int domain_spec_load(struct domain_spec *spec, struct report *report)
{
	if (!spec->path)
		return 0;
	if (spec->axis == AXIS_NSYS)
		return nsys_read_session(spec->path, &spec->session, report);
	spec->trace = history_load_go(spec->path, report);
	return spec->trace ? 0 : -1;
}

void domain_spec_unload(struct domain_spec *spec)
{
	history_free(spec->trace);
	spec->trace = NULL;
}
