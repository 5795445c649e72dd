// SPDX-License-Identifier: MIT
/* The command line of rawclock merge, in which the order of words matters. */
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/array.h"
#include "common/cli.h"
#include "common/hash.h"
#include "io/binfile.h"
#include "merge.h"
#include "timeline/origin.h"

/* What getopt_long() returns for a word that is not an option. */
#define OPERAND 1

static const char help_start[] =
	"Usage: rawclock merge [OPTION]... [[--log LOG] [INPUT-OPTION]... FILE|FOLDER...]...\n"
	"Put the events of traces and logs on one timeline. Each FILE is recognised by\n"
	"its content, and may be gzipped. A FOLDER stands for the traces, logs and clock\n"
	"logs below it. The hosts of a GPU job are aligned by its collectives.\n"
	"\n"
	"  -o, --output OUT      NAME.pftrace or NAME.pftrace.gz: a trace for Perfetto;\n"
	"                        any other name, or none: a listing sorted by time.\n"
	"                        OUT is replaced only on success, and only if it is an\n"
	"                        earlier output.\n"
	"      --log LOG         the log from 'rawclock record' for the files after it;\n"
	"                        give one for each host. A lone log serves all files, and\n"
	"                        files on one clock need none. It may be a folder;\n"
	"                        /var/log/rawclock is the default.\n" SAME_HOST_HELP
	"      --to DOMAIN       the clock of the output; unless named, wall time with no\n"
	"                        steps, or with no log the one clock of all files\n"
	"      --start TIME      leave out what ends before TIME, which is a date, or\n"
	"                        seconds from the first event\n"
	"      --end TIME        leave out what starts after TIME\n"
	"      --rank LIST       write only these ranks, such as 0,8-15\n"
	"      --pid LIST        write only these processes\n"
	"      --step N[-M]      write only the time of these training steps\n"
	"      --no-align        report the hosts' corrections, but move nothing\n"
	"  -j, --jobs JOBS       work on this many files at once; by default, one for\n"
	"                        each core. The output is the same for any number.\n"
	"  -h, --help            print this help\n"
	"\n"
	"Input options apply to the next file only, but --skip applies to all:\n" INPUT_OPTIONS_HELP
	"\n"
	"Domains: " DOMAIN_NAMES "; see 'rawclock convert --help'\n"
	"\n"
	"Formats:\n";

static const char help_end[] =
	"\n"
	"Example:\n"
	"  rawclock merge --log run.rclog -o run.pftrace perf.data trace.dat app.log\n";

/**
 * struct pending - what waits for the next file
 * @input: that file's entry
 * @log: the latest --log, if no file has followed it yet
 * @to: the word after --to
 * @logs: the number of each log so far, plus 1, by a hash of its file
 */
struct pending {
	struct merge_input input;
	const char *log;
	const char *to;
	struct id_map logs;
};

static void set_once(const char **slot, const char *name)
{
	if (*slot)
		exit(cli_usage("takes one %s; '%s' is a second", name, optarg));
	*slot = optarg;
}

static void set_list(const char **slot, const char *name)
{
	set_once(slot, name);
	if (!merge_is_list(optarg))
		exit(cli_usage("%s takes numbers such as 0,8-15, and not '%s'",
			       name, optarg));
}

static void refuse_idle_log(const struct pending *next)
{
	if (next->log)
		exit(cli_usage(
			"no file follows --log %s; a log applies to the files after it",
			next->log));
}

static void add_log(struct merge *merge, struct pending *next, const char *name)
{
	struct merge_log log = { .path = binfile_path(name) };
	uint64_t key = hash_bytes(0, log.path, strlen(log.path));
	struct stat file;

	refuse_idle_log(next);
	if (!stat(log.path, &file))
		key = hash_word(hash_word(0, file.st_dev), file.st_ino);
	if (!id_map_get(&next->logs, key) &&
	    (ARRAY_APPEND(merge->logs, merge->log_count, log) ||
	     id_map_put(&next->logs, key, merge->log_count)))
		exit(cli_fail("out of memory"));
	next->input.log = (int)id_map_get(&next->logs, key) - 1;
	next->log = name;
}

static int parse_jobs(const char *text)
{
	struct slice number = slice_of(text);
	int64_t count;

	if (decimal_parse(number.start, number.end, 0, &count) || count < 1 ||
	    count > JOBS_MAX)
		exit(cli_usage("-j takes a number from 1 to %d, and not '%s'",
			       JOBS_MAX, text));
	return (int)count;
}

static void add_input(struct merge *merge, struct pending *next,
		      const char *path)
{
	if (merge->input_count == STORE_MAX_PARTS)
		exit(cli_usage("takes at most %d files", STORE_MAX_PARTS));
	next->input.path = path;
	if (ARRAY_APPEND(merge->inputs, merge->input_count, next->input))
		exit(cli_fail("out of memory"));
	next->input.options = (struct input_options){};
	next->log = NULL;
}

static void add_input_option(struct pending *next, int option)
{
	struct report report = CLI_REPORT;
	struct domain_spec from;

	if (input_options_set(&next->input.options, option, optarg, &report) ||
	    (option == INPUT_FROM && domain_spec_parse(&from, optarg, &report)))
		exit(cli_usage("%s", report.error));
}

static void take_option(struct merge *merge, struct pending *next, int option)
{
	if (option == OPERAND)
		add_input(merge, next, optarg);
	else if (option == 'l')
		add_log(merge, next, optarg);
	else if (option == 'o')
		set_once(&merge->output, "-o");
	else if (option == 't')
		set_once(&next->to, "--to");
	else if (option == 'H')
		set_once(&merge->same_hosts, "--same-host");
	else if (option == 's')
		set_once(&merge->start.text, "--start");
	else if (option == 'e')
		set_once(&merge->end.text, "--end");
	else if (option == 'r')
		set_list(&merge->ranks, "--rank");
	else if (option == 'p')
		set_list(&merge->pids, "--pid");
	else if (option == 'S')
		set_list(&merge->steps, "--step");
	else if (option == 'n')
		merge->no_align = true;
	else if (option == 'j')
		merge->threads = parse_jobs(optarg);
	else if (option == INPUT_SKIP)
		merge->skip = true;
	else
		add_input_option(next, option);
}

static void check_files(const struct merge *merge, const struct pending *next)
{
	unsigned int given = next->input.options.given;
	int from_stdin = 0;

	if (!merge->input_count)
		exit(cli_usage("needs at least one file"));
	if (merge->log_count > 1)
		refuse_idle_log(next);
	if (given)
		exit(cli_usage(
			"no file follows --%s; it applies to the file after it",
			input_option_name(INPUT_FROM + __builtin_ctz(given))));
	for (size_t i = 0; i < merge->input_count; i++)
		from_stdin += !strcmp(merge->inputs[i].path, "-");
	for (size_t i = 0; i < merge->log_count; i++)
		from_stdin += !strcmp(merge->logs[i].path, binfile_path("-"));
	if (from_stdin > 1)
		exit(cli_usage("only one file can be standard input"));
}

static exporter_fn *exporter_for(const char *output)
{
	static const char *const patterns[] = {
		"*.pftrace",
		"*.pftrace.gz",
		"*.perfetto-trace",
		"*.perfetto-trace.gz",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (!fnmatch(patterns[i], output, FNM_CASEFOLD))
			return export_perfetto;
	return export_listing;
}

static void settle_output(struct merge *merge, const char *to)
{
	struct merge_edge *start = &merge->start, *end = &merge->end;
	struct report report = CLI_REPORT;

	merge->output = merge->output ?: "-";
	if (!*merge->output)
		exit(cli_usage("the name after -o is empty"));
	merge->exporter = exporter_for(merge->output);
	if (domain_spec_parse(&merge->to, to, &report))
		exit(cli_usage("%s", report.error));
	if (DOMAIN(merge->to.axis)->counts_ticks)
		exit(cli_usage(
			"--to %s counts ticks, and a timeline needs time", to));
	if (merge_parse_edge(start, &merge->to, &report) ||
	    merge_parse_edge(end, &merge->to, &report))
		exit(cli_usage("%s", report.error));
	if (merge->steps &&
	    (start->text || end->text || strchr(merge->steps, ',')))
		exit(cli_usage(
			"--step takes one range, in place of --start and --end"));
	if (start->text && end->text && start->relative == end->relative &&
	    start->time > end->time)
		exit(cli_usage("--start %s is after --end %s", start->text,
			       end->text));
}

void merge_parse_options(struct merge *merge, int argc, char **argv)
{
	static const struct option longs[] = {
		INPUT_LONG_OPTIONS,
		{ "log", required_argument, NULL, 'l' },
		{ "to", required_argument, NULL, 't' },
		{ "same-host", required_argument, NULL, 'H' },
		{ "start", required_argument, NULL, 's' },
		{ "end", required_argument, NULL, 'e' },
		{ "rank", required_argument, NULL, 'r' },
		{ "pid", required_argument, NULL, 'p' },
		{ "step", required_argument, NULL, 'S' },
		{ "no-align", no_argument, NULL, 'n' },
		{ "output", required_argument, NULL, 'o' },
		{ "jobs", required_argument, NULL, 'j' },
		{},
	};
	struct pending next = {
		.input = { .log = -1, .rank = RANK_NONE, .host_number = -1 }
	};
	struct buffer help = {};
	int option;

	buffer_add_text(&help, help_start);
	format_list_summaries(&help, true);
	buffer_printf(&help, "%s", help_end);
	merge->threads = jobs_default();
	while ((option = cli_option(argc, argv, "-o:j:", longs,
				    help.data ?: "")) != -1)
		take_option(merge, &next, option);
	/* These came after "--". */
	while (optind < argc)
		add_input(merge, &next, argv[optind++]);
	buffer_free(&help);
	id_map_free(&next.logs);
	check_files(merge, &next);
	settle_output(merge, next.to ?: "realtime");
	merge->has_to = next.to;
	merge->to.without_steps = !next.to;
}
