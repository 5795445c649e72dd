// SPDX-License-Identifier: MIT
/* rawclock record: write a clock log, until a signal or a command's end. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "publisher/live.h"
#include "recorder.h"

/* How often to poll the kernel with no module. A service must cost less. */
#define POLL_MS 10
#define FOLDER_POLL_MS 100

/* Each poll can add two entries to the journal, which has 16. */
#define POLLS_PER_NAP 3

/* This holds the names of a few thousand containers. */
#define FILE_ALLOWANCE (256 << 10)

#define DEFAULT_LIMIT (64 << 20)
#define LEAST_LIMIT (20 << 10)

static const char help[] =
	"Usage: rawclock record [OPTION]... -o LOG [-- COMMAND...]\n"
	"       rawclock record [OPTION]... --folder FOLDER [--max-size SIZE]\n"
	"\n"
	"Write a clock log for 'rawclock convert': a snapshot of all clocks every\n"
	"second, and at once when one is stepped or changes its frequency.\n"
	"Record until interrupted, or while COMMAND runs, and exit with its status.\n"
	"Signals such as SIGTERM and SIGUSR1 are passed on to COMMAND.\n"
	"With no module, follow the kernel's clocks by polling them.\n"
	"\n"
	"  -o, --output LOG  the file to create; %h stands for the host's name\n"
	"  -f, --force       overwrite LOG if it exists\n"
	"  --folder FOLDER   keep rotating logs there, and remove the oldest\n"
	"  --max-size SIZE   of those logs together, such as 500K or 1G (default: 64M)\n"
	"\n"
	"The log also notes how far the wall clock is from UTC, for merging the traces\n"
	"of several hosts. That comes from chronyd if it runs, else from adjtimex(2).\n"
	"\n"
	"  --chrony PORT     ask chronyd on this port of 127.0.0.1; with 0, do not ask it\n"
	"  --ptp DEVICE      use this PTP hardware clock instead, such as /dev/ptp0\n"
	"\n"
	"For a bound of microseconds, give every host of a job the same reference. The\n"
	"host that has its address answers, and the others ask it by NTP.\n"
	"\n"
	"  --reference HOST:PORT  a name or address, and a UDP port; IPv6 as [::1]:PORT\n"
	"\n"
	"With --reference or %h, a LOG that is taken becomes NAME.2.rclog, and so on.\n";

struct record_options {
	const char *output;
	bool force;
	const char *folder;
	uint64_t limit;
	int chrony_port;
	const char *ptp;
	struct reference_name reference;
	bool is_shared;
	char expanded[PATH_MAX];
	char **command;
};

/* The name that the log has got is left in @path. */
static int open_log(const struct record_options *o, bool force,
		    char path[PATH_MAX])
{
	snprintf(path, PATH_MAX, "%s", o->output);
	/* To open it anew would empty a log that the shell appends to. */
	if (force && !strcmp(o->output, "/dev/stdout"))
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (o->is_shared)
		return log_name_claim(o->output, force, path);
	return open(o->output,
		    O_WRONLY | O_CREAT | O_CLOEXEC | (force ? O_TRUNC : O_EXCL),
		    0666);
}

/* Begin a log that was deleted anew, but never at the cost of another file. */
static void replace_log(struct recorder *recorder,
			const struct record_options *o, bool *warned)
{
	char path[PATH_MAX];
	int fd = open_log(o, false, path);

	if (fd < 0 && !*warned)
		cli_warn("%s was deleted, and a new log cannot begin: %s",
			 recorder->path, strerror(errno));
	*warned = fd < 0;
	if (fd < 0)
		return;
	cli_warn("%s was deleted; a new log begins", recorder->path);
	recorder_close(recorder, EXIT_FAILURE);
	recorder_start(recorder, path, fd);
}

static int record(struct recorder *recorder, const struct record_options *o)
{
	int failed = recorder_sample(recorder, false), status = 0;
	bool over = false, starting = o->command, warned = false;
	/* Standard output may be a temporary file that never had a name. */
	bool named = !recorder_is_deleted(recorder);

	if (!failed && o->command)
		failed = command_start(o->command);
	/* We made this file a moment ago, and it would block the next try. */
	if (failed && !o->force)
		unlink(recorder->path);
	while (!failed && !over) {
		/* Decide before sampling: the last sample follows the end. */
		over = asked_to_stop() || command_reap(WNOHANG, &status);
		if (!over) {
			if (starting)
				notes_watch_start(&recorder->notes,
						  command_pid());
			else
				recorder_wait(recorder);
			starting = false;
			over = asked_to_stop() ||
			       command_reap(WNOHANG, &status);
		}
		if (over && recorder->notes.exchanger)
			exchanger_settle(recorder->notes.exchanger);
		if (named && recorder_is_deleted(recorder))
			replace_log(recorder, o, &warned);
		failed = recorder_sample(recorder, !over);
	}
	/* A full disk is no reason to end the command. */
	while (command_pid() && !command_reap(0, &status) && errno == EINTR)
		;
	failed = recorder_close(recorder, failed);
	return status ? status : failed;
}

static int record_file(struct recorder *recorder,
		       const struct record_options *o)
{
	char path[PATH_MAX];
	int fd = open_log(o, o->force, path);
	const char *obstacle;

	if (fd < 0 && errno == EEXIST)
		return cli_fail("%s exists; pass --force to overwrite it",
				path);
	if (fd < 0)
		return cli_fail("%s: %s", path, strerror(errno));
	obstacle = append_obstacle(fd, recorder->clock);
	if (obstacle)
		return cli_fail(
			"cannot append: the file on standard output %s; start a new log",
			obstacle);
	recorder_start(recorder, path, fd);
	return record(recorder, o);
}

/* A job goes on whatever becomes of its reference. */
static void start_exchanges(struct recorder *recorder,
			    const struct reference_name *name)
{
	recorder->notes.reference = name->text;
	recorder->notes.exchanger = exchanger_start(name, recorder->clock);
	if (!recorder->notes.exchanger)
		cli_warn("cannot ask the reference %s: %s", name->text,
			 strerror(errno));
}

static void stop_exchanges(const struct notes *notes)
{
	const char *trouble = exchanger_stop(notes->exchanger);

	if (trouble && notes->begun)
		cli_warn("the reference %s never answered: %s",
			 notes->reference, trouble);
}

static int record_page(struct recorder *recorder,
		       const struct record_options *o)
{
	struct rawclock_snapshot snapshot;
	int err = rawclock_snapshot_fresh(recorder->clock, &snapshot, NULL);
	int status;

	/* Fail before a file is made, or an old one is overwritten. */
	if (err)
		return cli_fail("no snapshot of the clocks: %s",
				rawclock_strerror(err));
	catch_record_signals(o->command);
	if (o->reference.text)
		start_exchanges(recorder, &o->reference);
	if (o->output)
		status = record_file(recorder, o);
	else
		status = record_folder(recorder, o->folder,
				       o->limit ?: DEFAULT_LIMIT);
	if (recorder->notes.exchanger)
		stop_exchanges(&recorder->notes);
	return status;
}

static int parse_port(const char *text)
{
	char *end;
	long port = strtol(text, &end, 10);

	if (end == text || *end || port < 0 || port > UINT16_MAX)
		exit(cli_usage("--chrony takes a port number, not '%s'", text));
	return (int)port;
}

static uint64_t parse_size(const char *text)
{
	static const char units[] = "KMGT";
	char *end;
	uint64_t size = strtoull(text, &end, 10);
	const char *unit = *end ? strchr(units, toupper(*end)) : NULL;
	int shift = unit ? 10 * (int)(unit - units + 1) : 0;

	if (!isdigit(*text) || end[!!unit] ||
	    size > (uint64_t)INT64_MAX >> shift)
		exit(cli_usage("--max-size takes a size such as 64M, not '%s'",
			       text));
	if (size << shift < LEAST_LIMIT)
		exit(cli_usage("--max-size must be at least %dK",
			       LEAST_LIMIT >> 10));
	return size << shift;
}

static void parse_reference(const char *text, struct reference_name *name)
{
	if (!address_parse(text, name))
		exit(cli_usage(
			"--reference takes one host and a port, such as node0:29600 or [fd00::1]:29600, not '%s'",
			text));
}

/* A name with no %h is taken as it is, even if it has other percent signs. */
static void name_log(struct record_options *o)
{
	o->is_shared = o->reference.text;
	if (!o->output || !strstr(o->output, "%h"))
		return;
	if (!log_name_expand(o->output, o->expanded))
		exit(cli_fail("%s: %s", o->output, strerror(ENAMETOOLONG)));
	o->output = o->expanded;
	o->is_shared = true;
}

static void check_options(const struct record_options *o)
{
	if (o->folder && (o->output || o->force || o->command))
		exit(cli_usage("--folder takes no -o, -f or command"));
	if (!o->folder && o->limit)
		exit(cli_usage("--max-size needs --folder"));
	if (!o->folder && !o->output)
		exit(cli_usage("name the log with -o LOG"));
	if (o->output && !strcmp(o->output, "-"))
		exit(cli_usage("for standard output, write -f -o /dev/stdout"));
}

static void parse_options(int argc, char **argv, struct record_options *o)
{
	static const struct option longs[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "force", no_argument, NULL, 'f' },
		{ "folder", required_argument, NULL, 'd' },
		{ "max-size", required_argument, NULL, 's' },
		{ "chrony", required_argument, NULL, 'c' },
		{ "ptp", required_argument, NULL, 'p' },
		{ "reference", required_argument, NULL, 'r' },
		/* These two are short for --force, and not for --folder. */
		{ "f", no_argument, NULL, 'f' },
		{ "fo", no_argument, NULL, 'f' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "+o:f", longs, help)) != -1) {
		if (option == 'o')
			o->output = optarg;
		else if (option == 'd')
			o->folder = optarg;
		else if (option == 's')
			o->limit = parse_size(optarg);
		else if (option == 'c')
			o->chrony_port = parse_port(optarg);
		else if (option == 'p')
			o->ptp = optarg;
		else if (option == 'r')
			parse_reference(optarg, &o->reference);
		else
			o->force = true;
	}
	if (optind < argc)
		o->command = argv + optind;
	check_options(o);
	name_log(o);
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

int verb_record(int argc, char **argv)
{
	struct record_options o = { .chrony_port = CHRONY_IF_RUNNING };
	struct recorder recorder = { .allowance = FILE_ALLOWANCE };
	struct report report = CLI_REPORT;
	struct poll_options polls = { .with_ftrace = true };
	struct live_page page;
	int status;

	parse_options(argc, argv, &o);
	cli_hold_standard_streams();
	recorder.notes.service.chrony_port = o.chrony_port;
	polls.period_ms = o.folder ? FOLDER_POLL_MS : POLL_MS;
	if (open_ptp(&recorder.notes.service, o.ptp))
		return EXIT_FAILURE;
	if (live_page_open(&page, polls, &report))
		return cli_fail_report(&report);
	recorder.clock = page.clock;
	if (page.is_polled)
		recorder.nap_ms = POLLS_PER_NAP * polls.period_ms;
	status = record_page(&recorder, &o);
	live_page_close(&page);
	return status;
}
