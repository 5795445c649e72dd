/* SPDX-License-Identifier: MIT */
/* Write the events of a store, as a Perfetto trace or as a listing. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "census.h"

/* Output is handed on in pieces of about this size. */
#define EXPORT_BLOCK (256 << 10)

/**
 * struct export_sink - where the bytes go
 * @context: the first argument of @write
 * @write: takes the next bytes, and is told how many records are @done. It
 *	returns 0, or -1 with the cause in the store's report.
 */
struct export_sink {
	void *context;
	int (*write)(void *context, const void *data, size_t size, size_t done);
};

/**
 * struct export_run - an output that is being written
 * @store: the events
 * @sink: takes the bytes
 * @threads: how many may work on them
 * @census: who is who in the events
 * @out: the bytes that the sink has not had yet. What fails sets @out.failed. Unless
 *	the report has another cause, memory has run out.
 * @done: how many records are written
 */
struct export_run {
	struct store *store;
	struct export_sink sink;
	int threads;
	struct census census;
	struct buffer out;
	size_t done;
};

/* The two exporters. Each returns 0, or -1 with the cause in the store's report. */
typedef int exporter_fn(struct export_run *run);
exporter_fn export_perfetto, export_listing;

/* Write @store with @exporter. The bytes are the same for any number of @threads. */
int export_write(struct store *store, exporter_fn *exporter,
		 const struct export_sink *sink, int threads);

/* For exporters: hand the bytes of @out to the sink. Returns 0 or -1. */
int export_flush(struct export_run *run, struct buffer *out);

/* The same for @run->out, but only if it has a block of them. */
static inline int export_drain(struct export_run *run)
{
	if (run->out.length < EXPORT_BLOCK && !run->out.failed)
		return 0;
	return export_flush(run, &run->out);
}

#endif /* EXPORT_EXPORT_H */
