/* SPDX-License-Identifier: GPL-2.0-only */
/* A profile of any length, laid out as PyTorch writes that of a job on a GPU. */
#ifndef BENCH_PYTORCH_H
#define BENCH_PYTORCH_H

#include <stdint.h>
#include <stdio.h>

/* Write about @events events of @rank. They start at @start, in nanoseconds. */
void make_pytorch(FILE *out, size_t events, int rank, uint64_t start);

#endif /* BENCH_PYTORCH_H */
