// SPDX-License-Identifier: MIT
/* The verbs that link libraries. The static rawclock command executes this. */
#include <string.h>

#include "common/cli.h"
#include "verbs.h"

static const struct {
	const char *name;
	int (*run)(int argc, char **argv);
} verbs[] = {
	{ "dump", dump_main },
	{ "plot", plot_main },
	{ "convert", convert_main },
	{ "merge", merge_main },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(verbs); i++) {
		if (!strcmp(argv[1], verbs[i].name)) {
			cli_verb = verbs[i].name;
			return cli_finish(verbs[i].run(argc - 1, argv + 1));
		}
	}
	return cli_usage("expected dump, plot, convert or merge");
}
