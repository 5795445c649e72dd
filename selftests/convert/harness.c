// SPDX-License-Identifier: GPL-2.0-only
/* Rewrite from memory to memory, with a timeline that is a linear formula. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate.h"
#include "harness.h"
#include "timeline/origin.h"

const struct domain *timeline_domain(const struct timeline *timeline,
				     enum timeline_side side)
{
	const char *name = timeline->domain[side];

	return domain_find(name, strlen(name));
}

struct clock_scope timeline_scope(const struct timeline *timeline)
{
	/* By default all is covered, so that each number has its usual unit. */
	if (!timeline->scope)
		return (struct clock_scope){ 1,
					     .ranges = { { 0, INT64_MAX } } };
	return *timeline->scope;
}

enum timeline_refusal timeline_convert(struct timeline *timeline, int64_t value,
				       int64_t *result)
{
	__int128 exact = (__int128)value + timeline->offset +
			 (timeline->skew ? value >> timeline->skew : 0);

	*result = (int64_t)exact;
	return *result == exact ? TIMELINE_OK : TIMELINE_OUTSIDE;
}

const char *timeline_cause(const struct timeline *timeline)
{
	return "outside the range";
}

static ssize_t on_read(void *context, void *data, size_t size)
{
	struct memory_input *input = context;
	size_t chunk = input->chunk;

	if (chunk && input->random)
		chunk = 1 + random_u64(&input->random) % chunk;
	if (chunk && size > chunk)
		size = chunk;
	if (size > input->size - input->done)
		size = input->size - input->done;
	memcpy(data, input->data + input->done, size);
	input->done += size;
	return (ssize_t)size;
}

static int on_rewind(void *context)
{
	((struct memory_input *)context)->done = 0;
	return 0;
}

/* These inputs have no clock log to be held against. */
void scope_add_origin(struct clock_scope *scope, const struct history *log,
		      int axis)
{
}

int conversion_adapt(struct conversion *c, struct import *in, int64_t time,
		     int32_t pid)
{
	return 0;
}

int conversion_end(struct conversion *c, struct import *in, uint64_t *bound)
{
	return 0;
}

struct byte_stream memory_stream(struct memory_input *input)
{
	return (struct byte_stream){ "input", input, on_read,
				     .rewind = on_rewind };
}

static int on_write(void *file, const void *data, size_t size)
{
	return fwrite(data, size, 1, file) ? 0 : -1;
}

static void on_message(void *file, const char *text)
{
	fprintf(file, "%s\n", text);
}

struct outcome trial_run(const struct trial *trial, const void *input,
			 size_t size)
{
	struct memory_input memory = { input, size, trial->chunk,
				       .random = trial->seed };
	const struct byte_stream stream = memory_stream(&memory);
	struct timeline timeline = trial->timeline;
	const struct rewrite_options options = {
		.conversion.timeline = &timeline,
		.input = trial->input,
		.coarse = trial->coarse,
	};
	struct report report = { .warn = on_message };
	struct byte_sink sink = { .write = on_write };
	struct outcome out;

	sink.context = open_memstream(&out.output.data, &out.output.size);
	report.context = open_memstream(&out.messages.data, &out.messages.size);
	if (!sink.context || !report.context)
		err(1, "open_memstream");
	out.status = rewrite(&stream, &sink, &options, &report);
	if (*report.error)
		on_message(report.context, report.error);
	if (fclose(sink.context) || fclose(report.context))
		err(1, "fclose");
	return out;
}

void outcome_free(struct outcome *outcome)
{
	free(outcome->output.data);
	free(outcome->messages.data);
}

static bool bytes_equal(struct block a, struct block b)
{
	return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

bool outcome_equal(const struct outcome *a, const struct outcome *b)
{
	return a->status == b->status &&
	       bytes_equal(a->messages, b->messages) &&
	       (a->status || bytes_equal(a->output, b->output));
}

static size_t skip_number(struct block text, size_t at)
{
	while (at < text.size && text.data[at] &&
	       strchr("0123456789.+-eE", text.data[at]))
		at++;
	return at;
}

bool same_but_numbers(struct block a, struct block b)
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
