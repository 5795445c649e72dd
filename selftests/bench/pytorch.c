// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each step has three nested operators, a launch, its kernel, and the two points of
 * the flow between those. As in a real profile, all operators come first, the lengths
 * vary, and a few hundred names repeat.
 */
#include <inttypes.h>
#include <stdbool.h>

#include "harness/fixtures/random.h"
#include "pytorch.h"

#define EVENTS_PER_STEP 7
#define STEP_NS 20000
#define NAMES 300

#define TIME "%" PRIu64 ".%03" PRIu64
#define SPLIT(ns) (ns) / 1000, (ns) % 1000

/* @pid and @tid are those of a thread, or of a GPU and its stream. */
struct where {
	int pid;
	int tid;
	uint64_t time;
};

static void print_slice(FILE *out, struct where at, uint64_t length, size_t id)
{
	fprintf(out,
		"\", \"pid\": %d, \"tid\": %d,\n    \"ts\": " TIME
		", \"dur\": " TIME ",\n",
		at.pid, at.tid, SPLIT(at.time), SPLIT(length));
	fprintf(out, "    \"args\": {\n      \"External id\": %zu,", id);
}

static void print_flow(FILE *out, struct where at, size_t id, bool ends)
{
	fprintf(out,
		"\n    }\n  },\n  {\n    \"ph\": \"%c\", \"id\": %zu, \"pid\": %d, \"tid\": %d, \"ts\": " TIME
		",\n",
		ends ? 'f' : 's', id, at.pid, at.tid, SPLIT(at.time));
	fprintf(out, "    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },\n",
		ends ? ", \"bp\": \"e\"" : "");
}

static void print_operators(FILE *out, struct where at, size_t step,
			    uint64_t *random)
{
	for (uint64_t depth = 0; depth < 3; depth++, at.time += 1000) {
		int name = (int)(random_u64(random) % NAMES);

		fprintf(out,
			"  {\n    \"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"aten::%.*s%d",
			name % 24, "native_batch_norm_backward", name);
		print_slice(out, at,
			    16000 - 3000 * depth + random_u64(random) % 999,
			    3 * step + depth);
		if (name % 2)
			fprintf(out,
				"\"Sequence number\": %zu, \"Fwd thread id\": 1, ",
				step);
		fprintf(out,
			"\"Input Dims\": [[%d, 1024], []], \"Input type\": [\"float\", \"Scalar\"], \"Ev Idx\": %zu\n    }\n  },\n",
			name, 3 * step + depth);
	}
}

static void print_launch(FILE *out, struct where at, size_t step,
			 uint64_t *random)
{
	struct where gpu = { at.pid % 8, 7,
			     at.time + 9000 + random_u64(random) % 999 };
	int name = (int)(random_u64(random) % NAMES);

	fprintf(out,
		"  {\n    \"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"void at::native::vectorized_elementwise_kernel<%d, at::native::AUnaryFunctor<float, float, float>, at::detail::Array<char*, 2> >(int, at::detail::Array<char*, 2>)",
		name);
	print_slice(out, gpu, 2000 + random_u64(random) % 9000, 3 * step);
	fprintf(out,
		"\n      \"queued\": 0, \"device\": %d, \"context\": 1,\n      \"stream\": 7, \"correlation\": %zu,\n      \"registers per thread\": 16,\n      \"shared memory\": 0,\n      \"blocks per SM\": 0.%06d,\n      \"grid\": [%d, 1, 1],\n      \"block\": [128, 1, 1]",
		gpu.pid, step, name * 3331, name);
	print_flow(out, gpu, step, true);

	at.time += 4000;
	fputs("  {\n    \"ph\": \"X\", \"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel",
	      out);
	print_slice(out, at, 3000 + random_u64(random) % 999, 3 * step);
	fprintf(out, "\n      \"cbid\": 211, \"correlation\": %zu", step);
	print_flow(out, at, step, false);
}

void make_pytorch(FILE *out, size_t events, int rank, uint64_t start)
{
	size_t steps = events / EVENTS_PER_STEP;
	struct where at = { 4096 + rank, 4096 + rank, start };
	uint64_t random = rank + 1;

	fprintf(out,
		"{\n  \"distributedInfo\": {\"rank\": %d},\n  \"baseTimeNanoseconds\": 0,\n  \"traceEvents\": [\n",
		rank);
	for (size_t i = 0; i < steps; i++, at.time += STEP_NS)
		print_operators(out, at, i, &random);
	at.time = start;
	for (size_t i = 0; i < steps; i++, at.time += STEP_NS)
		print_launch(out, at, i, &random);
	fputs("  {}\n  ]\n}\n", out);
}
