// SPDX-License-Identifier: GPL-2.0-only
/* mklog SCRIPT: print the clock log of a simulated kernel. See sim.h. */
#include <err.h>

#include "harness/fixtures/sim.h"

int main(int argc, char **argv)
{
	static struct sim sim;

	if (argc != 2)
		errx(2, "usage: mklog SCRIPT >LOG");
	sim_start(&sim, 1);
	sim_stop(&sim);
	sim.file = stdout;
	sim_script(&sim, argv[1]);
	return ferror(stdout);
}
