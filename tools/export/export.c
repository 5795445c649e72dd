// SPDX-License-Identifier: MIT
/* Hand each event to an exporter, and what that writes to the sink. */
#include <stdlib.h>

#include "export.h"

#define FLUSH_SIZE (256 << 10)

static int flush(struct export *export, const struct export_sink *sink,
		 size_t done)
{
	size_t size = export->out.length;

	if (export->out.failed)
		return report_no_memory(export->store->report);
	export->out.length = 0;
	return size ? sink->write(sink->context, export->out.data, size, done) :
		      0;
}

static int write_all(struct export *export, const struct exporter *exporter,
		     const struct export_sink *sink)
{
	struct store *store = export->store;
	struct event event;

	if (exporter->start)
		exporter->start(export);
	for (size_t i = 0; i < store->count && !export->out.failed; i++) {
		if (store_get(store, &store->records[i], &event))
			return -1;
		exporter->write(export, &store->records[i], &event);
		if (export->out.length > FLUSH_SIZE && flush(export, sink, i))
			return -1;
	}
	return flush(export, sink, store->count);
}

int export_write(struct store *store, const struct exporter *exporter,
		 const struct export_sink *sink)
{
	struct export export = { .store = store };
	int status = -1;

	export.state = calloc(1, exporter->state_size ?: 1);
	if (!export.state)
		return report_no_memory(store->report);
	if (!census_take(&export.census, store))
		status = write_all(&export, exporter, sink);
	if (exporter->stop)
		exporter->stop(&export);
	census_free(&export.census);
	buffer_free(&export.out);
	free(export.state);
	return status;
}
