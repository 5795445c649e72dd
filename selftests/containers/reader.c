// SPDX-License-Identifier: GPL-2.0-only
/*
 * An unmodified program: it knows only libc. It reads CLOCK_MONOTONIC_RAW in
 * the way that its argument names, fails if that steps back, and prints its
 * first and last reading for the caller to compare with the host's clock.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define READS 200
#define SIGNALS 100
#define DESCRIPTORS 1000

static long latest;

static long nanoseconds(const struct timespec *time)
{
	if (time->tv_nsec < 0 || time->tv_nsec >= 1000000000)
		errx(1, "tv_nsec is %ld", time->tv_nsec);
	return time->tv_sec * 1000000000L + time->tv_nsec;
}

static long by_libc(clockid_t id)
{
	struct timespec time;

	errno = EILSEQ;
	if (clock_gettime(id, &time))
		err(1, "clock %d", id);
	if (errno != EILSEQ)
		errx(1, "clock %d changed errno", id);
	return nanoseconds(&time);
}

static long by_kernel(clockid_t id)
{
	struct timespec time;

	if (syscall(SYS_clock_gettime, id, &time))
		err(1, "the system call for clock %d", id);
	return nanoseconds(&time);
}

static long raw(void)
{
	long before = __atomic_load_n(&latest, __ATOMIC_ACQUIRE);
	long now = by_libc(CLOCK_MONOTONIC_RAW);

	if (now < before)
		errx(1, "back from %ld to %ld", before, now);
	__atomic_store_n(&latest, now, __ATOMIC_RELEASE);
	return now;
}

static void once(void)
{
	printf("%ld\n", raw());
}

static void *many(void *unused)
{
	for (int i = 0; i < READS; i++)
		raw();
	return NULL;
}

static void cross_second(void)
{
	long second = raw() / 1000000000;

	while (raw() / 1000000000 == second)
		continue;
}

static void with_threads(void)
{
	pthread_t threads[4];

	for (size_t i = 0; i < COUNT(threads); i++)
		if (pthread_create(&threads[i], NULL, many, NULL))
			errx(1, "cannot start a thread");
	for (size_t i = 0; i < COUNT(threads); i++)
		pthread_join(threads[i], NULL);
}

static int handled;

static void handler(int number)
{
	int saved = errno;

	raw();
	/* Stop here: on a slow machine the handlers leave main() no time. */
	if (__atomic_add_fetch(&handled, 1, __ATOMIC_RELAXED) == SIGNALS)
		signal(SIGALRM, SIG_IGN);
	errno = saved;
}

static void with_signals(void)
{
	struct itimerval often = { { 0, 2000 }, { 0, 2000 } };

	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = handler }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	while (__atomic_load_n(&handled, __ATOMIC_RELAXED) < SIGNALS)
		raw();
}

static void with_fork(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		many(NULL);
		once();
		exit(0);
	}
	if (waitpid(child, &status, 0) < 0 || status)
		errx(1, "the child failed");
}

static void close_all(void)
{
	for (int fd = 3; fd < DESCRIPTORS; fd++)
		close(fd);
}

/* Every descriptor becomes a copy of 3, and must stay that. */
static void read_among_copies(void)
{
	for (int fd = 4; fd < DESCRIPTORS; fd++)
		dup2(3, fd);
	many(NULL);
	for (int fd = 3; fd < DESCRIPTORS; fd++)
		if (fcntl(fd, F_GETFD))
			errx(1, "descriptor %d was touched", fd);
}

static void reuse_all(void)
{
	close_all();
	raw();
	if (open("/proc/self/exe", O_RDONLY) != 3)
		errx(1, "descriptor 3 is not free");
	read_among_copies();
}

/* Even pread() takes a record from the kernel's log. The first is number 0. */
static void reuse_for_device(void)
{
	char record[8192] = "";

	close_all();
	if (open("/dev/kmsg", O_RDONLY | O_NONBLOCK) != 3)
		err(1, "/dev/kmsg");
	read_among_copies();
	if (read(3, record, sizeof(record) - 1) < 0 ||
	    strncmp(record + strcspn(record, ","), ",0,", 3) != 0)
		errx(1, "records were taken from the device");
}

static void first_descriptor(void)
{
	if (open("/", O_RDONLY) != 3)
		errx(1, "descriptor 3 is not free");
}

static void jail(void)
{
	if (chroot("/proc/self/fdinfo"))
		err(1, "chroot");
}

static void cut_off(void)
{
	close_all();
	jail();
}

static void expect_local(clockid_t id)
{
	long before = by_kernel(id), now = by_libc(id);

	if (now < before || now > by_kernel(id))
		errx(1, "clock %d is not the local one", id);
}

static void other_clocks(void)
{
	static const clockid_t good[] = { CLOCK_REALTIME, CLOCK_MONOTONIC,
					  CLOCK_MONOTONIC_COARSE,
					  CLOCK_BOOTTIME,
					  CLOCK_THREAD_CPUTIME_ID };
	static const clockid_t bad[] = { 10, 100, 0x10004, 0x7fffffff };
	struct timespec time;

	for (size_t i = 0; i < COUNT(good); i++)
		expect_local(good[i]);
	for (size_t i = 0; i < COUNT(bad); i++)
		if (clock_gettime(bad[i], &time) != -1 || errno != EINVAL)
			errx(1, "clock %d does not give EINVAL", bad[i]);
}

static void local_raw(void)
{
	expect_local(CLOCK_MONOTONIC_RAW);
}

#define KILL_ON(number)                                    \
	BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1), \
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)

static void no_system_call(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		KILL_ON(SYS_clock_gettime),
		KILL_ON(SYS_pread64),
		KILL_ON(SYS_openat),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { COUNT(rules), rules };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		err(1, "seccomp");
	many(NULL);
	by_libc(CLOCK_MONOTONIC);
	by_libc(CLOCK_REALTIME);
}

/* Read without pause, and answer each byte of input with a reading. */
static void follow_with_pauses(int ms)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	char byte;

	for (;;) {
		many(NULL);
		if (poll(&input, 1, ms) < 1)
			continue;
		if (read(input.fd, &byte, 1) != 1)
			return;
		once();
	}
}

static void follow(void)
{
	follow_with_pauses(0);
}

static void follow_slowly(void)
{
	follow_with_pauses(20);
}

static void hold(void)
{
	pause();
}

static void show_environment(void)
{
	for (char **entry = environ; *entry; entry++)
		fprintf(stderr, "%s\n", *entry);
}

static const struct {
	const char *name;
	void (*run)(void);
} ways[] = {
	{ "second", cross_second },
	{ "threads", with_threads },
	{ "signals", with_signals },
	{ "fork", with_fork },
	{ "close", close_all },
	{ "reuse", reuse_all },
	{ "numbers", first_descriptor },
	{ "jail", jail },
	{ "cut-off", cut_off },
	{ "others", other_clocks },
	{ "local", local_raw },
	{ "seccomp", no_system_call },
	{ "follow", follow },
	{ "follow-slowly", follow_slowly },
	{ "device", reuse_for_device },
	{ "hold", hold },
	{ "environment", show_environment },
};

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	once();
	for (size_t i = 0; argc > 1 && i < COUNT(ways); i++) {
		if (!strcmp(argv[1], ways[i].name)) {
			ways[i].run();
			once();
			return 0;
		}
	}
	return argc > 1 ? 2 : 0;
}
