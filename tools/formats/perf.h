/* SPDX-License-Identifier: MIT */
/* What the decoder of perf's text shares with its reader. */
#ifndef FORMATS_PERF_H
#define FORMATS_PERF_H

#include "tracer.h"

/* perf aligns an address to the right of this many columns. */
#define ADDRESS_COLUMNS 16

extern const struct decoder_ops perf_decoder;

#endif /* FORMATS_PERF_H */
