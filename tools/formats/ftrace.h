/* SPDX-License-Identifier: MIT */
/* Some rows fit both ftrace and perf, so perf.c asks how ftrace reads them. */
#ifndef FORMATS_FTRACE_H
#define FORMATS_FTRACE_H

#include "tracer.h"

/* Find the timestamp of @row. Returns false if it has none. */
bool ftrace_match(struct slice row, struct tracer_match *match);

extern const struct decoder_ops ftrace_decoder, systrace_decoder;

/* Give @decoder, whose input is a trace.dat, its clock and its reader. */
struct decoder;
int trace_dat_open(struct decoder *decoder);

#endif /* FORMATS_FTRACE_H */
