// SPDX-License-Identifier: MIT
/* Run a program that prints a binary file as text, and read that text. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input.h"
#include "temp.h"
#include "tool.h"

/* This much of the end of the program's standard error is passed on. */
#define COMPLAINT_MAX 600

/* With more room than the usual 64 KiB, both sides can work at once. */
#define PIPE_SIZE (1 << 20)

/**
 * struct tool - a program that was started
 * @report: takes the messages
 * @file: the name of the binary file
 * @command: the program and its verb
 * @name: the name of its text, for messages
 * @pid: its process, or 0 once that has ended
 * @complaints: the file that is its standard error, or -1
 * @text: its standard output
 * @printed: it has printed something
 */
struct tool {
	struct report *report;
	const char *file;
	char command[64];
	char name[PATH_MAX + 128];
	pid_t pid;
	int complaints;
	struct input *text;
	bool printed;
};

/* Returns 0 or the number of the error. */
static int spawn(struct tool *tool, const struct tool_command *command, int out)
{
	const char *const *argv = command->argv;
	posix_spawn_file_actions_t files;
	int error = posix_spawn_file_actions_init(&files);

	if (error)
		return error;
	if (command->file->copy >= 0)
		error = posix_spawn_file_actions_adddup2(
			&files, command->file->copy, STDIN_FILENO);
	else
		error = posix_spawn_file_actions_addopen(
			&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	if (!error)
		error = posix_spawn_file_actions_adddup2(&files, out,
							 STDOUT_FILENO);
	if (!error)
		error = posix_spawn_file_actions_adddup2(
			&files, tool->complaints, STDERR_FILENO);
	if (!error)
		error = posix_spawnp(&tool->pid, argv[0], &files, NULL,
				     (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&files);
	if (error)
		tool->pid = 0;
	return error;
}

static int start(struct tool *tool, const struct tool_command *command)
{
	int ends[2], error;

	tool->complaints = temp_open();
	if (tool->complaints < 0)
		return report_error(
			tool->report,
			"%s: cannot make a file in %s: %s; set TMPDIR",
			tool->file, temp_directory(), strerror(errno));
	if (pipe2(ends, O_CLOEXEC)) {
		error = errno;
	} else {
		fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
		tool->text = input_open_fd(ends[0], tool->name, tool->report);
		error = tool->text ? spawn(tool, command, ends[1]) : ENOMEM;
		close(ends[0]);
		close(ends[1]);
	}
	if (error == ENOENT)
		return report_error(
			tool->report,
			"%s: reading it needs %s, which is not in PATH; install %s",
			tool->file, command->argv[0], command->package);
	if (error)
		return report_error(tool->report, "%s: cannot run %s: %s",
				    tool->file, command->argv[0],
				    strerror(error));
	return 0;
}

struct tool *tool_start(const struct tool_command *command,
			struct report *report)
{
	struct tool *tool = calloc(1, sizeof(*tool));

	if (!tool) {
		report_no_memory(report);
		return NULL;
	}
	tool->report = report;
	tool->file = command->name;
	snprintf(tool->command, sizeof(tool->command), "%s %s",
		 command->argv[0], command->argv[1]);
	snprintf(tool->name, sizeof(tool->name), "%s, as %s prints it",
		 tool->file, tool->command);
	if (start(tool, command)) {
		tool_close(tool);
		return NULL;
	}
	return tool;
}

/* Get ": " and the end of the standard error, as one text line, or else "". */
static void read_complaints(const struct tool *tool, char *line)
{
	off_t from = lseek(tool->complaints, 0, SEEK_END) - COMPLAINT_MAX;
	unsigned char text[COMPLAINT_MAX];
	ssize_t got = pread(tool->complaints, text, sizeof(text),
			    from > 0 ? from : 0);
	const char *gap = from > 0 ? ": ..." : ": ";

	for (ssize_t i = 0; i < got; i++) {
		if (text[i] > ' ' && text[i] != 0x7f) {
			line = stpcpy(line, gap);
			*line++ = (char)text[i];
			gap = "";
		} else if (!*gap) {
			gap = " ";
		}
	}
	*line = 0;
}

/* Wait for the program, which has closed its output, and judge how it ended. */
static int conclude(struct tool *tool)
{
	char said[COMPLAINT_MAX + sizeof(": ...")], how[128] = "";
	int status = 0;

	if (TEMP_FAILURE_RETRY(waitpid(tool->pid, &status, 0)) < 0)
		snprintf(how, sizeof(how), "was lost (%s)", strerror(errno));
	else if (WIFSIGNALED(status))
		snprintf(how, sizeof(how), "was ended by a signal (%s)",
			 strsignal(WTERMSIG(status)));
	else if (status)
		snprintf(how, sizeof(how), "failed with status %d",
			 WEXITSTATUS(status));
	else if (!tool->printed)
		strcpy(how, "printed nothing, so the file may be cut off");
	tool->pid = 0;
	read_complaints(tool, said);
	if (*how)
		return report_error(tool->report, "%s: %s %s%s", tool->file,
				    tool->command, how, said);
	if (*said)
		report_warning(tool->report, "%s: warning from %s%s",
			       tool->file, tool->command, said);
	return 0;
}

static int watch(void *context, uint64_t bytes, bool is_over)
{
	struct tool *tool = context;

	tool->printed |= bytes > 0;
	return is_over && tool->pid ? conclude(tool) : 0;
}

struct byte_stream tool_stream(struct tool *tool)
{
	return input_stream(tool->text, watch, tool);
}

int tool_run(const struct tool_command *command, struct report *report)
{
	struct tool *tool = tool_start(command, report);
	ssize_t status = tool ? 1 : -1;
	char ignored[4096];

	while (status > 0)
		status = input_read(tool->text, ignored, sizeof(ignored));
	if (!status) {
		tool->printed = true;
		status = conclude(tool);
	}
	tool_close(tool);
	return (int)status;
}

void tool_close(struct tool *tool)
{
	if (!tool)
		return;
	input_close(tool->text);
	if (tool->pid) {
		kill(tool->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(tool->pid, NULL, 0));
	}
	if (tool->complaints >= 0)
		close(tool->complaints);
	free(tool);
}
