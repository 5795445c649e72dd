// SPDX-License-Identifier: GPL-2.0-only
/* Rewrite from memory to memory, over a timeline that is one straight line. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate.h"
#include "harness.h"

struct run {
	const struct trial *trial;
	const char *input;
	size_t size;
	size_t done;
	uint64_t random;
	FILE *output;
	FILE *messages;
};

bool timeline_counts_ticks(const struct timeline *line, enum timeline_side side)
{
	return !strcmp(line->domain[side], "cycles");
}

const char *timeline_domain(const struct timeline *line,
			    enum timeline_side side)
{
	return line->domain[side];
}

enum timeline_refusal timeline_convert(struct timeline *line, int64_t value,
				       int64_t *result)
{
	__int128 exact = (__int128)value + line->offset +
			 (line->skew ? value >> line->skew : 0);

	*result = (int64_t)exact;
	return *result == exact ? TIMELINE_OK : TIMELINE_OUTSIDE;
}

const char *timeline_cause(const struct timeline *line)
{
	return "outside the line";
}

static ssize_t on_read(void *context, void *data, size_t size)
{
	struct run *run = context;
	size_t chunk = run->trial->chunk;

	if (chunk && run->random)
		chunk = 1 + random_u64(&run->random) % chunk;
	if (chunk && size > chunk)
		size = chunk;
	if (size > run->size - run->done)
		size = run->size - run->done;
	memcpy(data, run->input + run->done, size);
	run->done += size;
	return (ssize_t)size;
}

static int on_rewind(void *context)
{
	((struct run *)context)->done = 0;
	return 0;
}

static int on_write(void *context, const void *data, size_t size)
{
	return fwrite(data, size, 1, ((struct run *)context)->output) ? 0 : -1;
}

static void on_report(void *context, uint64_t line, const char *text)
{
	fprintf(((struct run *)context)->messages, "%" PRIu64 ": %s\n", line,
		text);
}

struct outcome trial_run(const struct trial *trial, const void *input,
			 size_t size)
{
	struct run run = { trial, input, size, .random = trial->seed };
	struct timeline timeline = trial->timeline;
	const struct rewrite_job job = {
		.timeline = &timeline,
		.format = trial->format,
		.coarse = trial->coarse,
		.context = &run,
		.read = on_read,
		.rewind = on_rewind,
		.write = on_write,
		.report = on_report,
	};
	struct outcome out;

	run.output = open_memstream(&out.output.data, &out.output.size);
	run.messages = open_memstream(&out.messages.data, &out.messages.size);
	if (!run.output || !run.messages)
		err(1, "open_memstream");
	out.status = rewrite(&job);
	if (fclose(run.output) || fclose(run.messages))
		err(1, "fclose");
	return out;
}

void outcome_free(struct outcome *outcome)
{
	free(outcome->output.data);
	free(outcome->messages.data);
}

static bool bytes_equal(struct bytes a, struct bytes b)
{
	return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

bool outcome_equal(const struct outcome *a, const struct outcome *b)
{
	return a->status == b->status &&
	       bytes_equal(a->messages, b->messages) &&
	       (a->status || bytes_equal(a->output, b->output));
}

static size_t skip_number(struct bytes text, size_t at)
{
	while (at < text.size && text.data[at] &&
	       strchr("0123456789.+-eE", text.data[at]))
		at++;
	return at;
}

bool same_but_numbers(struct bytes a, struct bytes b)
{
	for (size_t i = 0, j = 0;; i++, j++) {
		size_t from_i = i, from_j = j;

		i = skip_number(a, i);
		j = skip_number(b, j);
		if ((i == from_i) != (j == from_j))
			return false;
		if (i == a.size || j == b.size)
			return i == a.size && j == b.size;
		if (a.data[i] != b.data[j])
			return false;
	}
}
