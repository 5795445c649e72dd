// SPDX-License-Identifier: MIT
/* Parse the name of a domain, and load the file that it names. */
#include <string.h>
#include <strings.h>

#include "domain-spec.h"

/* Whether @text is the name of @axis, with or without "=FILE". */
static bool parse_file(struct domain_spec *spec, const char *text, int axis)
{
	size_t length = strlen(axis_name(axis));

	if (strncasecmp(text, axis_name(axis), length) != 0 ||
	    (text[length] && text[length] != '='))
		return false;
	spec->axis = axis;
	if (text[length] && text[length + 1])
		spec->path = text + length + 1;
	return true;
}

int domain_spec_parse(struct domain_spec *spec, const char *text,
		      struct report *report)
{
	enum rawclock_domain domain;

	*spec = (struct domain_spec){ 0 };
	if (!domain_parse(text, &domain)) {
		spec->axis = domain;
		return 0;
	}
	if (!strcasecmp(text, axis_name(AXIS_UTC))) {
		spec->axis = AXIS_UTC;
		return 0;
	}
	spec->tsc_only = !strcasecmp(text, "x86-tsc") ||
			 !strcasecmp(text, "tsc");
	if (spec->tsc_only || !strcasecmp(text, "cycles")) {
		spec->axis = AXIS_CYCLES;
		return 0;
	}
	if (parse_file(spec, text, AXIS_GO) ||
	    (parse_file(spec, text, AXIS_NSYS) && spec->path))
		return 0;
	return report_error(report,
			    "unknown domain '%s'; use cycles, " DOMAIN_NAMES
			    ", utc, go=FILE or nsys=FILE.sqlite",
			    text);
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
