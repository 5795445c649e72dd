/* SPDX-License-Identifier: MIT */
/*
 * A domain as the user names it: "boot", "cycles", "go=trace.out" and so on. A
 * spec that names a file loads it once, and can then serve many timelines.
 */
#ifndef TIMELINE_DOMAIN_SPEC_H
#define TIMELINE_DOMAIN_SPEC_H

#include "import/nsys/nsys.h"
#include "history.h"

/**
 * struct domain_spec - a domain, with what its file says about it
 * @axis: what its timestamps count
 * @tsc_only: it was named x86-tsc, so no other counter's cycles belong to it
 * @path: the FILE of go=FILE or nsys=FILE, or NULL
 * @trace: the loaded Go trace, or NULL. Plain "go" means the trace that is given
 *	to timeline_open() as the log.
 * @session: the start of the loaded Nsight Systems session
 * @without_steps: it is realtime, with the steps of the log taken out; see steps.h.
 *	This is only for results, and for a log of one boot whose maps are shared.
 */
struct domain_spec {
	int axis;
	bool tsc_only;
	const char *path;
	struct history *trace;
	struct nsys_session session;
	bool without_steps;
};

/* The spec of @domain, with the file @path if it has one. */
static inline struct domain_spec domain_spec_of(const struct domain *domain,
						const char *path)
{
	return (struct domain_spec){ domain->axis, domain == DOMAIN(DOMAIN_TSC),
				     .path = domain->has_file ? path : NULL };
}

/* Returns 0, or -1 for an unknown domain. @text must outlive @spec. */
int domain_spec_parse(struct domain_spec *spec, const char *text,
		      struct report *report);

/* Load the file, if @spec names one. Returns 0 or -1. */
int domain_spec_load(struct domain_spec *spec, struct report *report);

/* Free what was loaded, if anything was. */
void domain_spec_unload(struct domain_spec *spec);

#endif /* TIMELINE_DOMAIN_SPEC_H */
