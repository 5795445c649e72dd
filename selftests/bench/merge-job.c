// SPDX-License-Identifier: GPL-2.0-only
/*
 * What it costs rawclock merge to match a job's collectives and align its hosts. Each
 * profile has nothing but the kernels of collectives, with the args that PyTorch gives
 * them, which is the worst case. The yardstick is the same job with kernels that are
 * called something else. The files need 9 GB in $TMPDIR.
 */
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench.h"
#include "harness/fixtures/random.h"
#include "process.h"

#define ROUNDS 3
#define RANKS 1024
#define RANKS_PER_HOST 8
#define FEW_RANKS 128
#define COLLECTIVES 10000
#define PER_STEP 100

#define TIME "%" PRIu64 ".%03" PRIu64
#define SPLIT(ns) (ns) / 1000, (ns) % 1000

static char program[PATH_MAX];

/* Every other collective is among the ranks of one host. None has a number. */
static void write_kernel(FILE *out, const char *name, int rank, int i,
			 uint64_t start, uint64_t end)
{
	int host = rank / RANKS_PER_HOST;

	fprintf(out,
		",\n{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"%sDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)\", \"pid\": %d, \"tid\": %d, \"ts\": " TIME
		", \"dur\": " TIME ", ",
		name, rank % RANKS_PER_HOST, 20 + i % 2, SPLIT(start),
		SPLIT(end - start));
	fprintf(out,
		"\"args\": {\"External id\": %d, \"queued\": 0, \"device\": %d, \"context\": 1, \"stream\": %d, \"correlation\": %d, \"registers per thread\": 96, \"shared memory\": 87568, \"blocks per SM\": 0.074074, \"warps per SM\": 1.259259, \"grid\": [8, 1, 1], \"block\": [544, 1, 1], \"est. achieved occupancy %%\": 0, ",
		3 * i, rank % RANKS_PER_HOST, 20 + i % 2, 7 * i);
	fprintf(out,
		"\"Collective name\": \"allreduce\", \"In msg nelems\": %d, \"Out msg nelems\": %d, \"Group size\": %d, \"dtype\": \"Float\", \"In split size\": \"[]\", \"Out split size\": \"[]\", \"Process Group Name\": \"%d\", \"Process Group Description\": \"undefined\", \"Process Group Ranks\": \"[]\"}}",
		4096 << i % 5, 4096 << i % 5, i % 2 ? RANKS_PER_HOST : RANKS,
		i % 2 ? host + 1 : 0);
}

/* All ranks draw the same ends from @shared, and their own waits from @own. */
static void write_events(FILE *out, const char *name, int rank)
{
	uint64_t shared = 1, own = rank + 2, host = rank / RANKS_PER_HOST;
	uint64_t end = 1000000000 + host * 37 % 100 * 1000000, began = end;

	for (int i = 0; i < COLLECTIVES; i++) {
		end += 600000 + random_u64(&shared) % 400000;
		write_kernel(out, name, rank, i,
			     end - 50000 - random_u64(&own) % 200000 -
				     (rank != 77 && i % PER_STEP == 0) * 300000,
			     end + random_u64(&own) % 7000);
		if ((i + 1) % PER_STEP)
			continue;
		fprintf(out,
			",\n{\"ph\": \"X\", \"cat\": \"user_annotation\", \"name\": \"ProfilerStep#%d\", \"pid\": 99, \"tid\": 99, \"ts\": " TIME
			", \"dur\": " TIME "}",
			i / PER_STEP, SPLIT(began), SPLIT(end - began));
		began = end;
	}
}

/* The first ranks go to the subfolder "few". */
static void write_job(const char *name, int ranks)
{
	char path[64];

	snprintf(path, sizeof(path), "%s/few", name);
	if (mkdir(name, 0700) || mkdir(path, 0700))
		err(1, "%s", path);
	for (int rank = 0; rank < ranks; rank++) {
		FILE *out;

		snprintf(path, sizeof(path), "%s/%s%d.json", name,
			 rank < FEW_RANKS ? "few/" : "rank", rank);
		out = fopen(path, "w");
		if (!out)
			err(1, "%s", path);
		fprintf(out,
			"{\"distributedInfo\": {\"rank\": %d}, \"host_name\": \"node%d\", \"baseTimeNanoseconds\": 1798200000000000000, \"traceEvents\": [{}",
			rank, rank / RANKS_PER_HOST);
		write_events(out, name, rank);
		if (fputs("]}\n", out) < 0 || fclose(out))
			err(1, "%s", path);
	}
}

static struct process_cost merge(const char *folder, const char *option)
{
	return bench_process((const char *[]){ program, "merge", "-o",
					       "null.pftrace", folder, option,
					       NULL },
			     STDIN_FILENO);
}

static double median(double *values)
{
	bench_sort(values, ROUNDS);
	return values[ROUNDS / 2];
}

int main(void)
{
	double added[ROUNDS], growth[ROUNDS], seconds[ROUNDS];
	const int calls = RANKS * COLLECTIVES;
	struct process_cost all, few;

	bench_enter_scratch(program);
	write_job("nccl", RANKS);
	write_job("xccl", FEW_RANKS);
	sync();
	for (int i = 0; i < ROUNDS; i++) {
		all = merge("nccl", NULL);
		few = merge("nccl/few", NULL);
		seconds[i] = all.elapsed;
		added[i] = few.seconds / merge("xccl", NULL).seconds;
		growth[i] = all.seconds / few.seconds * FEW_RANKS / RANKS;
	}
	printf("rawclock merge, of %d ranks with %d collectives each: %.1f s, median of %d rounds\n",
	       RANKS, COLLECTIVES, median(seconds), ROUNDS);
	bench_verdict("128 ranks: CPU time, over that with no collectives",
		      median(added), BENCH_AT_MOST, 1.15);
	bench_verdict("time for a rank, over that of 128 ranks", median(growth),
		      BENCH_AT_MOST, 1.25);
	bench_verdict("memory for a rank, over that of 128 ranks",
		      all.megabytes / few.megabytes * FEW_RANKS / RANKS,
		      BENCH_AT_MOST, 1.25);
	bench_verdict("MB of memory", all.megabytes, BENCH_AT_MOST,
		      merge_megabytes((struct merge_size){ 2, RANKS, calls,
							   .calls = calls }));
	bench_verdict("MB of memory with --rank 0-7",
		      merge("nccl", "--rank=0-7").megabytes, BENCH_AT_MOST,
		      merge_megabytes((struct merge_size){
			      2, RANKS, 8 * COLLECTIVES, .calls = calls }));
	return 0;
}
