// SPDX-License-Identifier: MIT
/* Hand each event to an exporter, and what that writes to the sink. */
#include <stdlib.h>

#include "export.h"

#define FLUSH_SIZE (256 << 10)

static int flush(struct export_run *run, const struct export_sink *sink,
		 size_t done)
{
	size_t size = run->out.length;

	if (run->out.failed)
		return report_no_memory(run->store->report);
	run->out.length = 0;
	return size ? sink->write(sink->context, run->out.data, size, done) : 0;
}

static int write_all(struct export_run *run, const struct exporter *exporter,
		     const struct export_sink *sink)
{
	struct store *store = run->store;
	struct event event;

	if (exporter->start)
		exporter->start(run);
	for (size_t i = 0; i < store->count && !run->out.failed; i++) {
		if (store_get(store, &store->records[i], &event))
			return -1;
		exporter->write(run, &store->records[i], &event);
		if (run->out.length > FLUSH_SIZE && flush(run, sink, i))
			return -1;
	}
	return flush(run, sink, store->count);
}

int export_write(struct store *store, const struct exporter *exporter,
		 const struct export_sink *sink)
{
	struct export_run run = { .store = store };
	int status = -1;

	run.state = calloc(1, exporter->state_size ?: 1);
	if (!run.state)
		return report_no_memory(store->report);
	if (!census_take(&run.census, store))
		status = write_all(&run, exporter, sink);
	if (exporter->stop)
		exporter->stop(&run);
	census_free(&run.census);
	buffer_free(&run.out);
	free(run.state);
	return status;
}
