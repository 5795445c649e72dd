// SPDX-License-Identifier: MIT
/* rawclock convert: its options. */
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/domain.h"
#include "io/infile.h"
#include "io/output.h"
#include "verbs.h"
#include "transfer.h"

static const char help[] =
	"Usage: rawclock convert [--log LOG] --from DOMAIN --to DOMAIN [OPTION]... [FILE]\n"
	"Rewrite the timestamps in FILE, or standard input, from one clock to another.\n"
	"Every other byte stays as it is. The input may be gzipped.\n"
	"\n"
	"      --log LOG         a log from 'rawclock record', or a Go trace; without it,\n"
	"                        the clocks as they are now, which know no past steps\n"
	"      --from DOMAIN     the clock of the input\n"
	"      --to DOMAIN       the clock of the output\n"
	"      --format FORMAT   the format of the input; detected unless named\n"
	"      --precision UNIT  round results to ns (the default), us or ms\n"
	"  -o, --output OUT      write to OUT, which is replaced only on success;\n"
	"                        gzipped if it ends in .gz\n"
	"  -h, --help            print this help\n"
	"\n"
	"Domains:\n"
	"  " DOMAIN_NAMES ", or their usual other\n"
	"              names, such as CLOCK_MONOTONIC_RAW, mono_raw, boot and local\n"
	"  cycles      the counter; also x86-tsc, where it is the TSC\n"
	"  go=FILE     the ticks of a Go trace\n"
	"  nsys=FILE   nanoseconds of an Nsight Systems session, exported to SQLite\n"
	"\n"
	"Formats:\n"
	"  plain       integer nanoseconds or decimal seconds at the start of each line\n"
	"  ftrace      the text of ftrace or of 'trace-cmd report'\n"
	"  perf        the text of 'perf script'\n"
	"  chrome      Chrome trace JSON, as PyTorch writes it\n"
	"\n"
	"Example:\n"
	"  perf script --ns | rawclock convert --log run.rclog --from perf --to realtime\n";

struct options {
	const char *log;
	const char *from;
	const char *to;
	const char *input;
	const char *output;
	struct rewrite_job job;
};

struct choice {
	const char *name;
	int value;
};

static const struct choice formats[] = {
	{ "auto", FORMAT_AUTO },     { "plain", FORMAT_PLAIN },
	{ "ftrace", FORMAT_FTRACE }, { "trace-cmd", FORMAT_FTRACE },
	{ "perf", FORMAT_PERF },     { "chrome", FORMAT_CHROME },
	{ "json", FORMAT_CHROME },   {},
};

static const struct choice precisions[] = {
	{ "ns", 0 },
	{ "us", 3 },
	{ "ms", 6 },
	{},
};

static int choose(const struct choice *choices, const char *what,
		  const char *known)
{
	for (; choices->name; choices++)
		if (!strcasecmp(optarg, choices->name))
			return choices->value;
	exit(cli_usage("unknown %s '%s'; use %s", what, optarg, known));
}

static void parse_options(int argc, char **argv, struct options *o)
{
	static const struct option longs[] = {
		{ "log", required_argument, NULL, 'l' },
		{ "from", required_argument, NULL, 'f' },
		{ "to", required_argument, NULL, 't' },
		{ "format", required_argument, NULL, 'F' },
		{ "precision", required_argument, NULL, 'p' },
		{ "output", required_argument, NULL, 'o' },
		{},
	};
	int option;

	while ((option = cli_option(argc, argv, "o:", longs, help)) != -1) {
		if (option == 'l')
			o->log = infile_path(optarg);
		else if (option == 'f')
			o->from = optarg;
		else if (option == 't')
			o->to = optarg;
		else if (option == 'o')
			o->output = optarg;
		else if (option == 'F')
			o->job.format = choose(formats, "format",
					       "plain, ftrace, perf or chrome");
		else
			o->job.coarse =
				choose(precisions, "precision", "ns, us or ms");
	}
	if (!o->from || !o->to)
		exit(cli_usage("needs both --from and --to"));
	if (!*o->output)
		exit(cli_usage("the name after -o is empty"));
	if (argc - optind > 1)
		exit(cli_usage("takes one file; '%s' is a second",
			       argv[optind + 1]));
	if (optind < argc && strcmp(argv[optind], "-") != 0)
		o->input = argv[optind];
	if (!o->input && o->log && !strcmp(o->log, infile_path("-")))
		exit(cli_usage(
			"the log and the input cannot both be standard input"));
}

static bool output_is_domain(const char *output, const char *domain)
{
	const char *equals = strchr(domain, '=');

	return equals && output_is_file(output, equals + 1);
}

static int protect_inputs(const struct options *o)
{
	if (output_is_standard(o->output) &&
	    output_is_file(o->output, o->input))
		return cli_fail(
			"standard output is the input file; to convert in place, use -o");
	if ((o->log && output_is_file(o->output, o->log)) ||
	    output_is_domain(o->output, o->from) ||
	    output_is_domain(o->output, o->to))
		return cli_fail(
			"%s: the clocks are read from this file; name another",
			output_name(o->output));
	return 0;
}

int convert_main(int argc, char **argv)
{
	struct options o = { .output = "-" };
	int status;

	parse_options(argc, argv, &o);
	status = protect_inputs(&o);
	if (!status)
		status = timeline_open(&o.job.timeline, o.log, o.from, o.to);
	if (status)
		return status;

	if (o.job.coarse && timeline_counts_ticks(o.job.timeline, TIMELINE_TO))
		status = cli_usage("--precision does not apply to ticks");
	else
		status = transfer(o.job, o.input, o.output);
	if (!status)
		timeline_report(o.job.timeline, true);
	timeline_close(o.job.timeline);
	return status;
}
