// SPDX-License-Identifier: MIT
/* rawclock convert: read its options, and keep it from overwriting its inputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/domain.h"
#include "convert-files.h"
#include "formats/table.h"
#include "io/binfile.h"
#include "io/output.h"
#include "timeline/domain-spec.h"
#include "verbs.h"

#define LIST_MAX 4096

static const char help_start[] =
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
	"Formats:\n";

static const char help_end[] =
	"\n"
	"Example:\n"
	"  perf script --ns | rawclock convert --log run.rclog --from perf --to realtime\n";

struct options {
	const char *log;
	const char *from;
	const char *to;
	const char *input;
	const char *output;
	struct rewrite_options rewrite;
};

static const char *make_help(void)
{
	static char help[sizeof(help_start) + LIST_MAX + sizeof(help_end)];
	char formats[LIST_MAX];

	format_list_summaries(formats, sizeof(formats));
	snprintf(help, sizeof(help), "%s%s%s", help_start, formats, help_end);
	return help;
}

/* Returns NULL for "auto". */
static const struct format *parse_format(const char *name)
{
	const struct format *format = format_find(name);
	char known[LIST_MAX];

	if (format || !strcasecmp(name, "auto"))
		return format;
	format_list_names(known, sizeof(known));
	exit(cli_usage("unknown format '%s'; use %s", name, known));
}

/* Returns the unit as a power of ten of nanoseconds. */
static int parse_precision(const char *name)
{
	static const char *const units[] = { "ns", "us", "ms" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(name, units[i]))
			return 3 * (int)i;
	exit(cli_usage("unknown precision '%s'; use ns, us or ms", name));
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
	const char *help = make_help();
	int option;

	while ((option = cli_option(argc, argv, "o:", longs, help)) != -1) {
		if (option == 'l')
			o->log = binfile_path(optarg);
		else if (option == 'f')
			o->from = optarg;
		else if (option == 't')
			o->to = optarg;
		else if (option == 'o')
			o->output = optarg;
		else if (option == 'F')
			o->rewrite.format = parse_format(optarg);
		else
			o->rewrite.coarse = parse_precision(optarg);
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
	if (!o->input && o->log && !strcmp(o->log, binfile_path("-")))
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

/* Load the log and the domains, and make the timeline. Returns an exit status. */
static int open_timeline(struct options *o, struct report *report)
{
	struct domain_spec from, to;
	struct history *log = NULL;

	if (domain_spec_parse(&from, o->from, report) ||
	    domain_spec_parse(&to, o->to, report))
		return cli_usage("%s", report->error);
	if (o->log) {
		log = history_load(o->log, report);
		if (!log)
			return cli_fail_report(report);
	}
	if (!domain_spec_load(&from, report) && !domain_spec_load(&to, report))
		o->rewrite.timeline = timeline_open(log, &from, &to, report);
	domain_spec_unload(&to);
	domain_spec_unload(&from);
	history_free(log);
	return o->rewrite.timeline ? EXIT_SUCCESS : cli_fail_report(report);
}

int convert_main(int argc, char **argv)
{
	struct options o = { .output = "-" };
	struct report report = CLI_REPORT;
	int status;

	parse_options(argc, argv, &o);
	status = protect_inputs(&o);
	if (!status)
		status = open_timeline(&o, &report);
	if (status)
		return status;

	if (o.rewrite.coarse &&
	    timeline_counts_ticks(o.rewrite.timeline, TIMELINE_TO))
		status = cli_usage("--precision does not apply to ticks");
	else
		status = convert_files(&o.rewrite, o.input, o.output);
	if (!status)
		timeline_report(o.rewrite.timeline, true);
	timeline_close(o.rewrite.timeline);
	return status;
}
