// SPDX-License-Identifier: MIT
/* Run an exporter, and hand what it writes to the sink. */
#include "export.h"

int export_flush(struct export_run *run, struct buffer *out)
{
	size_t size = out->length;

	if (out->failed)
		return report_no_memory(run->store->report);
	out->length = 0;
	return size ? run->sink.write(run->sink.context, out->data, size,
				      run->done) :
		      0;
}

int export_write(struct store *store, exporter_fn *exporter,
		 const struct export_sink *sink, int threads)
{
	struct export_run run = { store, *sink, .threads = threads };
	int status = -1;

	if (!census_take(&run.census, store) && !exporter(&run))
		status = export_flush(&run, &run.out);
	census_free(&run.census);
	buffer_free(&run.out);
	return status;
}
