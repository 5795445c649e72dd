/* SPDX-License-Identifier: MIT */
/*
 * NCCL runs an all-to-all, and at times another collective, as a kernel named SendRecv,
 * just as it runs a send. Where the kernel has no args to tell them apart, PyTorch's
 * annotation around its launch on the CPU does, such as "nccl:all_to_all". An input has
 * these three events in any order, so they are kept until it ends.
 */
#ifndef ALIGN_LAUNCH_H
#define ALIGN_LAUNCH_H

#include "common/id-map.h"

/* A @signature of 0 means that the annotated call orders nothing. */
struct annotation {
	uint32_t track;
	uint32_t signature;
	int64_t start;
	int64_t end;
};

/* A launch and its kernel have one @correlation, a number that counts in each process. */
struct launch {
	uint32_t track;
	uint32_t correlation;
	int32_t pid;
	int64_t time;
};

/* A SendRecv kernel, by the places of its series and of its call in that. */
struct unnamed_call {
	uint32_t series;
	uint32_t call;
	uint32_t correlation;
};

struct launches {
	struct annotation *annotations;
	size_t annotation_count;
	struct launch *all;
	size_t count;
	struct unnamed_call *unnamed;
	size_t unnamed_count;
};

struct calls;

/*
 * Give each unnamed call of @calls the signature of its annotation, or else remove it.
 * Returns 0, or -1 if memory runs out.
 */
int launches_name_calls(struct calls *calls);

void launches_free(struct launches *launches);

#endif /* ALIGN_LAUNCH_H */
