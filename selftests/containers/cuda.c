// SPDX-License-Identifier: GPL-2.0-only
/*
 * cuda COUNT: run that many GPU kernels, one at a time, and print the Unix time
 * before and after each. It needs NVIDIA's driver, and no toolkit.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define EXIT_NO_GPU 4
#define PAUSE_US 10000

static const char source[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
			     ".visible .entry nothing() { ret; }\n";

/* These calls take up to three pointers, or a 0, and return a status. */
typedef int (*call_t)(const void *a, const void *b, const void *c);

static void *driver;

static int call(const char *name, const void *a, const void *b, const void *c)
{
	call_t function = dlsym(driver, name);

	return function ? function(a, b, c) : -1;
}

static void must(const char *name, const void *a, const void *b, const void *c)
{
	int status = call(name, a, b, c);

	if (status)
		errx(1, "%s: error %d", name, status);
}

static void run(void *kernel)
{
	int (*launch)(void *kernel, int grid_x, int grid_y, int grid_z,
		      int block_x, int block_y, int block_z, int shared,
		      void *stream, void **parameters,
		      void **extra) = dlsym(driver, "cuLaunchKernel");

	if (!launch || launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL))
		errx(1, "cannot launch a kernel");
	must("cuCtxSynchronize", NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
	void *context = NULL, *module = NULL, *kernel = NULL;

	if (argc != 2)
		errx(2, "usage: cuda COUNT");
	driver = dlopen("libcuda.so.1", RTLD_NOW);
	if (!driver || call("cuInit", NULL, NULL, NULL))
		errx(EXIT_NO_GPU, "there is no NVIDIA GPU, or no driver");
	must("cuDevicePrimaryCtxRetain", &context, NULL, NULL);
	must("cuCtxSetCurrent", context, NULL, NULL);
	must("cuModuleLoadData", &module, source, NULL);
	must("cuModuleGetFunction", &kernel, module, "nothing");

	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		struct timespec before, after;

		usleep(PAUSE_US);
		clock_gettime(CLOCK_REALTIME, &before);
		run(kernel);
		clock_gettime(CLOCK_REALTIME, &after);
		printf("%ld%09ld %ld%09ld\n", before.tv_sec, before.tv_nsec,
		       after.tv_sec, after.tv_nsec);
	}
	return 0;
}
