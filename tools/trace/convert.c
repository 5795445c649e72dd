// SPDX-License-Identifier: MIT
/* rawclock convert: read its options, and connect the rewriter to its files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "io/binfile.h"
#include "io/output.h"
#include "progress.h"
#include "rewrite/rewrite.h"
#include "timeline/domain-spec.h"
#include "timeline/origin.h"
#include "verbs.h"

static const char help_start[] =
	"Usage: rawclock convert [--log LOG] --from DOMAIN --to DOMAIN [OPTION]... [FILE]\n"
	"Rewrite the timestamps in FILE, or standard input, from one clock to another.\n"
	"Every other byte stays as it is. The input may be gzipped.\n"
	"\n"
	"      --log LOG         a log from 'rawclock record', a folder of logs, or a Go\n"
	"                        trace; without it, the clocks as they are now, which\n"
	"                        know no past steps\n" SAME_HOST_HELP
	"      --to DOMAIN       the clock of the output\n" INPUT_OPTIONS_HELP
	"      --precision UNIT  round results to ns (the default), us or ms\n"
	"  -o, --output OUT      write to OUT, which is replaced only on success;\n"
	"                        gzipped if it ends in .gz\n"
	"  -h, --help            print this help\n"
	"\n"
	"Domains:\n"
	"  " DOMAIN_NAMES ", or their usual other\n"
	"              names, such as CLOCK_MONOTONIC_RAW, mono_raw, boot and local\n";

static const char help_end[] =
	"\n"
	"A number keeps its unit. A date stays a date in realtime, tai and utc, and\n"
	"otherwise becomes seconds. A date with no zone is in TZ, and a missing year\n"
	"comes from the log.\n"
	"\n"
	"Examples:\n"
	"  rawclock convert --log run.rclog --from realtime --to raw app.log\n"
	"  rawclock convert --log run.rclog --from raw --to tai --field start,end a.csv\n"
	"  perf script --ns | rawclock convert --log run.rclog --from perf --to realtime\n";

struct convert_options {
	const char *log;
	const char *to;
	const char *input;
	const char *output;
	const char *precision;
	const char *same_hosts;
	struct rewrite_options rewrite;
};

/* Returns the unit as a power of ten of nanoseconds. */
static int parse_precision(const char *name)
{
	int scale = unit_parse(name);

	if (scale < 0 || scale == SCALE_SECONDS)
		exit(cli_usage("unknown precision '%s'; use ns, us or ms",
			       name));
	return scale;
}

/* Scripts may rely on the last of a repeated option, so this only warns. */
static void set_option(const char **slot, const char *name)
{
	if (*slot)
		cli_warn("warning: %s %s replaces an earlier %s", name, optarg,
			 name);
	*slot = optarg;
}

static void take_option(struct convert_options *o, int option)
{
	struct report report = CLI_REPORT;

	if (option == 'l' && o->log)
		exit(cli_usage(
			"takes one --log; '%s' is a second. To use several, see 'rawclock merge'",
			optarg));
	if (option == 'l')
		o->log = binfile_path(optarg);
	else if (option == 't')
		set_option(&o->to, "--to");
	else if (option == 'o')
		set_option(&o->output, "-o");
	else if (option == 'H')
		set_option(&o->same_hosts, "--same-host");
	else if (option == 'p')
		set_option(&o->precision, "--precision");
	else if (input_options_set(&o->rewrite.input, option, optarg, &report))
		exit(cli_usage("%s", report.error));
}

static void parse_options(int argc, char **argv, struct convert_options *o)
{
	static const struct option longs[] = {
		INPUT_LONG_OPTIONS,
		{ "log", required_argument, NULL, 'l' },
		{ "to", required_argument, NULL, 't' },
		{ "same-host", required_argument, NULL, 'H' },
		{ "precision", required_argument, NULL, 'p' },
		{ "output", required_argument, NULL, 'o' },
		{},
	};
	struct buffer help = {};
	int option;

	buffer_add_text(&help, help_start);
	domain_list_others(&help, true);
	buffer_add_text(&help, "\nFormats:\n");
	format_list_summaries(&help, false);
	buffer_printf(&help, "%s", help_end);
	while ((option = cli_option(argc, argv, "o:", longs,
				    help.data ?: "")) != -1)
		take_option(o, option);
	buffer_free(&help);
	o->rewrite.coarse = parse_precision(o->precision ?: "ns");
	o->output = o->output ?: "-";
	if (!o->rewrite.input.from || !o->to)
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

static int protect_inputs(const struct convert_options *o)
{
	if (output_is_standard(o->output) &&
	    output_is_file(o->output, o->input))
		return cli_fail(
			"standard output is the input file; to convert in place, use -o");
	if ((o->log && output_is_file(o->output, o->log)) ||
	    output_is_domain(o->output, o->rewrite.input.from) ||
	    output_is_domain(o->output, o->to))
		return cli_fail(
			"%s: the clocks are read from this file; name another",
			output_name(o->output));
	return 0;
}

/* @streamed is the timeline, if results are seen as they come. */
struct files {
	struct input *input;
	struct output *output;
	struct timeline *streamed;
	struct progress progress;
	bool has_written;
};

static int watch_stream(void *context, uint64_t bytes, bool is_over)
{
	struct files *f = context;

	if (bytes >= PROGRESS_AFTER)
		progress_show(&f->progress,
			      f->has_written ? "converting" : "scanning",
			      input_percent(f->input), bytes / 1000000, "MB");
	return 0;
}

static int on_write(void *context, const void *data, size_t size)
{
	struct files *f = context;

	f->has_written = true;
	/* A signal may stop a live trace, so warn before the results go out. */
	if (f->streamed)
		timeline_report(f->streamed, false);
	return output_write(f->output, data, size);
}

static int convert_files(const struct convert_options *o)
{
	struct files f = {};
	struct report report = { .warn = progress_warn,
				 .context = &f.progress };
	const struct conversion *c = &o->rewrite.conversion;
	const char *const others[] = { o->log, c->from->path, c->to->path };
	struct readers readers = {};
	int status = -1;

	output_add_source(&readers, o->input);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (others[i])
			output_add_source(&readers, others[i]);
	f.input = input_open(o->input, &report);
	f.output = f.input ? output_open(o->output, readers, &report) : NULL;
	if (f.output) {
		const struct byte_stream input =
			input_stream(f.input, watch_stream, &f);

		progress_start(&f.progress, o->output);
		if (output_is_standard(o->output))
			f.streamed = o->rewrite.conversion.timeline;
		status = rewrite(&input, &(struct byte_sink){ &f, on_write },
				 &o->rewrite, &report);
		progress_clear(&f.progress);
		status = output_close(f.output, !status);
	}
	input_close(f.input);
	return status ? cli_fail_report(&report) : EXIT_SUCCESS;
}

static int convert_with(struct convert_options *o, const struct history *log,
			struct domain_spec *from, struct domain_spec *to,
			struct report *report)
{
	struct conversion *c = &o->rewrite.conversion;
	int status;

	*c = (struct conversion){ NULL, log, from, to,
				  .same_hosts = o->same_hosts };
	if (!domain_spec_load(from, report) && !domain_spec_load(to, report))
		c->timeline = timeline_open(log, from, to, report);
	status = c->timeline ? convert_files(o) : cli_fail_report(report);
	if (!status)
		timeline_report(c->timeline, true);
	timeline_close(c->timeline);
	domain_spec_unload(to);
	domain_spec_unload(from);
	return status;
}

int convert_main(int argc, char **argv)
{
	struct convert_options o = {};
	struct report report = CLI_REPORT;
	struct domain_spec from, to;
	struct history *log = NULL;
	const char *misfit;
	int status;

	parse_options(argc, argv, &o);
	status = protect_inputs(&o);
	if (status)
		return status;
	if (domain_spec_parse(&from, o.rewrite.input.from, &report) ||
	    domain_spec_parse(&to, o.to, &report))
		return cli_usage("%s", report.error);
	if (o.rewrite.coarse && DOMAIN(to.axis)->counts_ticks)
		return cli_usage("--precision does not apply to ticks");
	misfit = rules_check_options(&o.rewrite.input, DOMAIN(from.axis));
	if (misfit)
		return cli_usage("%s", misfit);

	if (o.log) {
		log = history_load(o.log, &report);
		if (!log)
			return cli_fail_report(&report);
	}
	status = convert_with(&o, log, &from, &to, &report);
	history_free(log);
	return status;
}
