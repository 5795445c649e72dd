// SPDX-License-Identifier: MIT
/* The command that record runs, and the signals that record passes on to it. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorder.h"

/* As shells have it. */
#define EXIT_SIGNALLED 128

static const int stop_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

/* Batch schedulers send these, and each would end us and leave the command behind. */
static const int job_signals[] = { SIGUSR1, SIGUSR2,   SIGALRM,
				   SIGXCPU, SIGVTALRM, SIGPROF,
				   SIGIO,   SIGPWR,    SIGSTKFLT };

static volatile sig_atomic_t stopping, child;

static void on_signal(int signal, siginfo_t *info, void *context)
{
	int saved = errno;

	if (signal == SIGCHLD)
		return;
	if (!child)
		stopping = 1;
	/* The terminal signals the whole group, the command included. */
	else if (info->si_code != SI_KERNEL ||
		 (signal != SIGINT && signal != SIGQUIT))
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

/* Leave an ignored signal ignored, as nohup wants, so that the command inherits that. */
static void catch_unless_ignored(int signal)
{
	struct sigaction old;

	sigaction(signal, NULL, &old);
	if (old.sa_handler != SIG_IGN)
		catch_signal(signal);
}

void catch_record_signals(bool has_command)
{
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++)
		catch_unless_ignored(stop_signals[i]);
	if (has_command) {
		for (size_t i = 0; i < ARRAY_SIZE(job_signals); i++)
			catch_unless_ignored(job_signals[i]);
		for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++)
			catch_unless_ignored(signal);
	} else {
		/* A script's "&" ignores this one without asking. */
		catch_signal(SIGINT);
	}
	catch_signal(SIGCHLD);
	survive(SIGPIPE);
	survive(SIGXFSZ);
}

bool asked_to_stop(void)
{
	return stopping;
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

int command_start(char **command)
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
		err = spawn(&pid, &attr, command);
	if (!err)
		child = pid;
	posix_spawnattr_destroy(&attr);
	sigprocmask(SIG_SETMASK, &old, NULL);
	return err ? cli_cannot_run(*command, err) : 0;
}

pid_t command_pid(void)
{
	return child;
}

bool command_reap(int flags, int *status)
{
	int raw;

	if (!child || waitpid(child, &raw, flags) != child)
		return false;
	child = 0;
	*status = WIFSIGNALED(raw) ? EXIT_SIGNALLED + WTERMSIG(raw) :
				     WEXITSTATUS(raw);
	return true;
}
