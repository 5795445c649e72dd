// SPDX-License-Identifier: GPL-2.0-only
/* Print the rate of this machine's TSC in kHz; an emulated guest's is the same. */
#include <stdio.h>
#include <unistd.h>

#include "harness/fixtures/calibrate.h"

int main(void)
{
	struct moment start = moment_now(), end;

	usleep(50000);
	end = moment_now();
	printf("%.0f\n", 1e6 * (double)(end.cycles - start.cycles) /
				 (double)(end.ns - start.ns));
	return 0;
}
