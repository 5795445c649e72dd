/* SPDX-License-Identifier: MIT */
/* What the decoder of perf's text shares with its reader. */
#ifndef FORMATS_PERF_H
#define FORMATS_PERF_H

#include "tracer.h"

/* Whether the text before @match->number is a header. Fills in the rest. */
bool perf_header(struct slice row, struct tracer_match *match);

#endif /* FORMATS_PERF_H */
