// SPDX-License-Identifier: MIT
/* Read perf.data through perf script, which knows its symbols and how to unwind. */
#include "tracer.h"

int perf_data_print(struct import *in)
{
	struct unpacked file;
	const char *const argv[] = { "perf",
				     "script",
				     "--header",
				     "--ns",
				     "--show-lost-events",
				     "--show-switch-events",
				     "-F",
				     "+pid",
				     "-i",
				     file.path,
				     NULL };
	const struct tool_command command = {
		argv,
		"the package linux-perf (Debian), linux-tools-generic (Ubuntu) or perf",
		in->stream.name,
		&file,
	};

	in->label = "perf.data";
	if (!unpack_file(&file, in->path, in->report))
		in->tool = tool_start(&command, in->report);
	unpack_close(&file);
	return in->tool ? 0 : -1;
}
