// SPDX-License-Identifier: GPL-2.0-only
/*
 * job PROFILE: a small server for the demo to trace. Like many real programs, it
 * prints a log with wall-clock dates, and writes a PROFILE in Chrome's format on
 * the monotonic clock. One of its requests waits for a slow disk.
 */
#include <err.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define WORKERS 2
#define REQUESTS 6
#define SLOW_REQUEST 4
#define NOINLINE __attribute__((noinline))

static FILE *profile;
static int queue[2];

static double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* @phase is B for the begin of a slice, E for its end, s and f for an arrow's. */
static void trace(char phase, const char *name, int request)
{
	fprintf(profile,
		"{\"ph\": \"%c\", \"name\": \"%s\", \"ts\": %.3f, \"pid\": %d, \"tid\": %d, \"id\": %d, \"bp\": \"e\"},\n",
		phase, name, now_us(), getpid(), gettid(), request);
}

static void say(int request, const char *what)
{
	struct timespec now;
	struct tm fields;
	char date[32];

	clock_gettime(CLOCK_REALTIME, &now);
	strftime(date, sizeof(date), "%FT%T", gmtime_r(&now.tv_sec, &fields));
	printf("%s.%06ldZ request %d %s\n", date, now.tv_nsec / 1000, request,
	       what);
}

static inline __attribute__((always_inline)) void work(const char *name,
						       double us)
{
	double end = now_us() + us;

	trace('B', name, 0);
	while (now_us() < end)
		for (volatile int i = 0; i < 10000; i++)
			;
	trace('E', name, 0);
}

static NOINLINE void parse(void)
{
	work("parse", 8000);
}

static NOINLINE void render(void)
{
	work("render", 20000);
}

static NOINLINE void handle(int request)
{
	trace('B', "request", request);
	trace('f', "queue", request);
	parse();
	trace('B', "read from disk", request);
	if (request == SLOW_REQUEST)
		say(request, "is not in the cache");
	usleep(request == SLOW_REQUEST ? 60000 : 5000);
	trace('E', "read from disk", request);
	render();
	say(request, "is done");
	trace('E', "request", request);
}

static void *serve(void *unused)
{
	int request;

	pthread_setname_np(pthread_self(), "worker");
	while (read(queue[0], &request, sizeof(request)) == sizeof(request))
		handle(request);
	return NULL;
}

static NOINLINE void accept_request(int request)
{
	trace('B', "accept", request);
	say(request, "arrives");
	work("decrypt", 3000);
	trace('s', "queue", request);
	if (write(queue[1], &request, sizeof(request)) < 0)
		err(1, "write");
	trace('E', "accept", request);
}

int main(int argc, char **argv)
{
	pthread_t workers[WORKERS];

	profile = argc == 2 ? fopen(argv[1], "w") : NULL;
	if (!profile || pipe(queue))
		err(1, "usage: job PROFILE");
	fputs("[\n", profile);
	for (int i = 0; i < WORKERS; i++)
		if (pthread_create(&workers[i], NULL, serve, NULL))
			errx(1, "cannot start a thread");
	for (int request = 1; request <= REQUESTS; request++) {
		usleep(20000);
		accept_request(request);
	}
	close(queue[1]);
	for (int i = 0; i < WORKERS; i++)
		pthread_join(workers[i], NULL);
	fputs("{}]\n", profile);
	return fclose(profile) != 0;
}
