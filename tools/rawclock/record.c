// SPDX-License-Identifier: MIT
/* rawclock record: write a clock log, until a signal or a command's end. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "publisher/live.h"
#include "command.h"
#include "log-state.h"
#include "notes.h"

/* As shells have it. */
#define EXIT_SIGNALLED 128

/* How often to look for the end of a time in which the page gives no clock. */
#define GAP_NAP_US 20000

static const char help[] =
	"Usage: rawclock record [OPTION]... -o LOG [-- COMMAND...]\n"
	"\n"
	"Write a clock log for 'rawclock convert': a snapshot of all clocks every\n"
	"second, and at once when one is stepped or changes its frequency.\n"
	"Record until interrupted, or while COMMAND runs, and exit with its status.\n"
	"With no module, follow the kernel's clocks by polling them.\n"
	"\n"
	"  -o, --output LOG  the file to create\n"
	"  -f, --force       overwrite LOG if it exists\n"
	"\n"
	"The log also notes how far the wall clock is from UTC, for merging the traces\n"
	"of several hosts. That comes from chronyd if it runs, else from adjtimex(2).\n"
	"\n"
	"  --chrony PORT     ask chronyd on this port of 127.0.0.1; with 0, do not ask it\n"
	"  --ptp DEVICE      use this PTP hardware clock instead, such as /dev/ptp0\n";

struct recorder {
	const char *path;
	bool force;
	char **command;
	const struct rawclock *clock;
	bool in_gap;
	struct rawclock_log log;
	struct notes notes;
	int fd;
};

static const int stop_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static volatile sig_atomic_t stopping, child;

static void on_signal(int signal, siginfo_t *info, void *context)
{
	int saved = errno;

	if (signal == SIGCHLD)
		return;
	if (!child)
		stopping = 1;
	/* The terminal signals the whole group, the command included. */
	else if (info->si_code != SI_KERNEL || signal == SIGHUP)
		kill(child, signal);
	errno = saved;
}

/* Without SA_RESTART, a signal also ends the wait for the next snapshot. */
static void catch_signal(int signal)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO };

	sigaction(signal, &action, NULL);
}

static void catch_signals(bool has_command)
{
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		struct sigaction old;

		/*
		 * Leave an ignored signal ignored, as nohup wants. SIGINT is an
		 * exception, because a script's "&" ignores it without asking.
		 */
		sigaction(stop_signals[i], NULL, &old);
		if (old.sa_handler != SIG_IGN ||
		    (stop_signals[i] == SIGINT && !has_command))
			catch_signal(stop_signals[i]);
	}
	catch_signal(SIGCHLD);
}

static void on_write_signal(int signal)
{
}

/*
 * Turn a signal from write() into an error. This uses a handler and not
 * SIG_IGN, which the command would inherit.
 */
static void survive(int number)
{
	if (signal(number, on_write_signal) == SIG_IGN)
		signal(number, SIG_IGN);
}

/* The same number means one thing from the page and another from the file. */
static const char *cause_of(const struct recorder *recorder, int err)
{
	if (rawclock_log_write_error(&recorder->log))
		return strerror(-err);
	return err == -EXDEV ? "the module was replaced" :
			       rawclock_strerror(err);
}

/* With @may_pause, wait out a time in which a served page gives no clock. */
static int sample(struct recorder *recorder, bool may_pause)
{
	int err = rawclock_log_write(&recorder->log, recorder->clock,
				     recorder->fd);
	bool gap = may_pause && (err == -ETIME || err == -ENOLINK) &&
		   !rawclock_log_write_error(&recorder->log);

	if (gap && !recorder->in_gap)
		cli_warn("%s: %s; the log pauses", recorder->path,
			 cause_of(recorder, err));
	recorder->in_gap = gap;
	if (!err)
		err = notes_take(&recorder->notes, child, !may_pause);
	if (!err || gap)
		return 0;
	return cli_fail("%s: %s; the log ends here", recorder->path,
			cause_of(recorder, err));
}

/* Unlike execvp(), posix_spawnp() leaves a script with no "#!" to its caller. */
static int spawn(pid_t *pid, const posix_spawnattr_t *attr, char **command)
{
	int err = posix_spawnp(pid, *command, NULL, attr, command, environ);
	char *const shell[] = { "/bin/sh", "-c", "exec \"$0\" \"$@\"" };
	size_t count = 0;
	char **words;

	if (err != ENOEXEC)
		return err;
	while (command[count++])
		;
	words = calloc(ARRAY_SIZE(shell) + count, sizeof(*words));
	if (!words)
		return ENOMEM;
	memcpy(words, shell, sizeof(shell));
	memcpy(words + ARRAY_SIZE(shell), command, count * sizeof(*words));
	err = posix_spawn(pid, *words, NULL, attr, words, environ);
	free(words);
	return err;
}

static int start_command(const struct recorder *recorder)
{
	posix_spawnattr_t attr;
	sigset_t all, old;
	int err = EINTR;
	pid_t pid;

	/* Block signals until the handler can pass them on to the command. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &old);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	if (!stopping)
		err = spawn(&pid, &attr, recorder->command);
	if (!err)
		child = pid;
	posix_spawnattr_destroy(&attr);
	sigprocmask(SIG_SETMASK, &old, NULL);
	return err ? cli_cannot_run(*recorder->command, err) : 0;
}

/* True once the command has ended; @status is then its exit status. */
static bool reap(int flags, int *status)
{
	int raw;

	if (!child || waitpid(child, &raw, flags) != child)
		return false;
	child = 0;
	*status = WIFSIGNALED(raw) ? EXIT_SIGNALLED + WTERMSIG(raw) :
				     WEXITSTATUS(raw);
	return true;
}

static void await_sample(const struct recorder *recorder)
{
	int err = rawclock_log_wait(&recorder->log, recorder->clock);

	/* Never spin: the event counts still tell what a late sample missed. */
	if (err && err != -EINTR)
		sleep(1);
	else if (recorder->in_gap)
		usleep(GAP_NAP_US);
}

static int record(struct recorder *recorder)
{
	int failed = sample(recorder, false), status = 0;
	bool over = false, starting = recorder->command;

	if (!failed && recorder->command)
		failed = start_command(recorder);
	/* We made this file a moment ago, and it would block the next try. */
	if (failed && !recorder->force)
		unlink(recorder->path);
	while (!failed && !over) {
		/* Decide before sampling: the last sample follows the end. */
		over = stopping || reap(WNOHANG, &status);
		if (!over) {
			if (starting)
				notes_watch_start(&recorder->notes, child);
			else
				await_sample(recorder);
			starting = false;
			over = stopping || reap(WNOHANG, &status);
		}
		failed = sample(recorder, !over);
	}
	/* A full disk is no reason to end the command. */
	while (child && !reap(0, &status) && errno == EINTR)
		;
	if (close(recorder->fd) && !failed)
		failed = cli_fail("%s: %s", recorder->path, strerror(errno));
	return status ? status : failed;
}

static int open_log(const struct recorder *recorder)
{
	/* To open it anew would empty a log that the shell appends to. */
	if (recorder->force && !strcmp(recorder->path, "/dev/stdout"))
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return open(recorder->path,
		    O_WRONLY | O_CREAT | O_CLOEXEC |
			    (recorder->force ? O_TRUNC : O_EXCL),
		    0666);
}

static int begin(struct recorder *recorder)
{
	const char *obstacle = append_obstacle(recorder->fd, recorder->clock);

	if (obstacle)
		return cli_fail(
			"cannot append: the file on standard output %s; start a new log",
			obstacle);
	recorder->notes.log = &recorder->log;
	recorder->notes.fd = recorder->fd;
	recorder->notes.clock = recorder->clock;
	return 0;
}

static int parse_port(const char *text)
{
	char *end;
	long port = strtol(text, &end, 10);

	if (end == text || *end || port < 0 || port > UINT16_MAX)
		exit(cli_usage("--chrony takes a port number, not '%s'", text));
	return (int)port;
}

static int open_ptp(struct time_service *service, const char *path)
{
	service->ptp = path ? ptp_open(path) : -1;
	if (!path || service->ptp >= 0)
		return 0;
	return cli_fail("%s: %s", path,
			service->ptp == -ENOTTY ? "not a PTP hardware clock" :
						  strerror(-service->ptp));
}

static int create(struct recorder *recorder)
{
	struct rawclock_snapshot snapshot;
	int err = rawclock_snapshot_fresh(recorder->clock, &snapshot, NULL);

	/* Fail before a file is made, or an old one is overwritten. */
	if (err)
		return cli_fail("no snapshot of the clocks: %s",
				rawclock_strerror(err));
	recorder->fd = open_log(recorder);
	if (recorder->fd >= 0)
		return begin(recorder);
	if (errno == EEXIST)
		return cli_fail("%s exists; pass --force to overwrite it",
				recorder->path);
	return cli_fail("%s: %s", recorder->path, strerror(errno));
}

int verb_record(int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "force", no_argument, NULL, 'f' },
		{ "chrony", required_argument, NULL, 'c' },
		{ "ptp", required_argument, NULL, 'p' },
		{ 0 },
	};
	struct recorder recorder = { .notes.service.chrony_port =
					     CHRONY_IF_RUNNING };
	const char *ptp = NULL;
	struct report report = CLI_REPORT;
	struct live_page page;
	int option, status;

	while ((option = cli_option(argc, argv, "+o:f", options, help)) != -1) {
		if (option == 'o')
			recorder.path = optarg;
		else if (option == 'c')
			recorder.notes.service.chrony_port = parse_port(optarg);
		else if (option == 'p')
			ptp = optarg;
		else
			recorder.force = true;
	}
	if (!recorder.path)
		return cli_usage("name the log with -o LOG");
	if (!strcmp(recorder.path, "-"))
		return cli_usage(
			"for standard output, write -f -o /dev/stdout");
	if (optind < argc)
		recorder.command = argv + optind;

	cli_hold_standard_streams();
	if (open_ptp(&recorder.notes.service, ptp))
		return EXIT_FAILURE;
	if (live_page_open(&page, true, &report))
		return cli_fail_report(&report);
	recorder.clock = page.clock;
	catch_signals(recorder.command);
	survive(SIGPIPE);
	survive(SIGXFSZ);
	status = create(&recorder);
	if (!status)
		status = record(&recorder);
	live_page_close(&page);
	return status;
}
