// SPDX-License-Identifier: GPL-2.0-only
/*
 * mklog SCRIPT [SCRIPT COUNT]...: print the clock log of a simulated kernel; see
 * sim.h. Each further script runs COUNT times.
 */
#include <err.h>
#include <stdlib.h>

#include "harness/fixtures/sim.h"

int main(int argc, char **argv)
{
	static struct sim sim;

	if (argc % 2)
		errx(2, "usage: mklog SCRIPT [SCRIPT COUNT]... >LOG");
	sim_start(&sim, 1);
	sim_stop(&sim);
	sim.file = stdout;
	sim_script(&sim, argv[1]);
	for (int i = 2; i < argc; i += 2)
		for (long left = strtol(argv[i + 1], NULL, 10); left; left--)
			sim_script(&sim, argv[i]);
	return ferror(stdout);
}
