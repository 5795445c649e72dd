/* SPDX-License-Identifier: MIT */
/* Write the events of a sorted store, as a Perfetto trace or as a listing. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "census.h"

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
 * @census: who is who in them
 * @out: the bytes that the sink has not had yet. An exporter that fails sets
 *	@out.failed. Unless the report has another cause, memory has run out.
 * @state: belongs to the exporter, and starts as zeros
 */
struct export_run {
	struct store *store;
	struct census census;
	struct buffer out;
	void *state;
};

/**
 * struct exporter - an output format
 * @state_size: the size of its state
 * @start: writes what precedes the events; optional
 * @write: writes the @event of @record
 * @stop: frees what the state points to; optional
 */
struct exporter {
	size_t state_size;
	void (*start)(struct export_run *run);
	void (*write)(struct export_run *run, const struct record *record,
		      const struct event *event);
	void (*stop)(struct export_run *run);
};

extern const struct exporter perfetto_exporter, listing_exporter;

/* Returns 0, or -1 with the cause in the store's report. */
int export_write(struct store *store, const struct exporter *exporter,
		 const struct export_sink *sink);

#endif /* EXPORT_EXPORT_H */
