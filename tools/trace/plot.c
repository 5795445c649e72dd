// SPDX-License-Identifier: MIT
/* rawclock plot: gather each clock's offset, the steps and the generations. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/cli.h"
#include "io/output.h"
#include "timeline/history.h"
#include "chart.h"
#include "verbs.h"

static const char help[] =
	"Usage: rawclock plot LOG [-o OUT.svg]\n"
	"\n"
	"Draw each clock's offset from raw over time, with steps and generations.\n"
	"LOG is a clock log, or a Go trace, whose offsets are from monotonic.\n"
	"If the log has exchanges with a reference, utc is the reference's time.\n"
	"\n"
	"  -o, --output FILE  write the SVG there, not to standard output\n";

/**
 * struct plot - a chart in the making
 * @chart: the result
 * @origin: the base clock at the start
 * @last: the previous span, whose pointers are no longer valid
 * @generation: the latest generation that was marked
 */
struct plot {
	struct chart chart;
	wide_t origin;
	struct span last;
	uint64_t generation;
};

static void add_mark(struct plot *plot, double time, enum mark_kind kind,
		     const char *what, wide_t size)
{
	struct mark mark = { .time = time, .kind = kind, .size = (double)size };

	snprintf(mark.what, sizeof(mark.what), "%s", what);
	chart_add_mark(&plot->chart, &mark);
}

static void add_point(struct plot *plot, int axis, const wide_t *clocks)
{
	struct chart_series *series = &plot->chart.series[axis];
	wide_t now = clocks[plot->chart.base], offset = clocks[axis] - now;
	struct point point = { .time = (double)(now - plot->origin),
			       .joined = series->count && !series->broken };

	if (!series->count)
		series->first = offset;
	point.offset = (double)(offset - series->first);
	series->broken = false;
	chart_add_point(&plot->chart, axis, point);
}

static wide_t jump_of(const struct span *last, const struct span *span,
		      int axis)
{
	if (!(last->axes & span->axes & AXIS_BIT(axis)))
		return 0;
	return span->start[axis] - last->end[axis];
}

static void mark_steps(struct plot *plot, const struct span *span, double time)
{
	static const char *const words[] = { [RAWCLOCK_BOOTTIME] = "suspend",
					     [RAWCLOCK_REALTIME] = "step",
					     [RAWCLOCK_TAI] = "TAI step" };
	const struct span *last = &plot->last;

	if (last->axes & ~span->axes & AXIS_BIT(RAWCLOCK_REALTIME))
		add_mark(plot, time, MARK_STEP, "unresolved steps", 0);
	for (int axis = RAWCLOCK_BOOTTIME; axis <= RAWCLOCK_TAI; axis++) {
		wide_t jump = jump_of(last, span, axis);

		if (jump) {
			add_mark(plot, time, MARK_STEP, words[axis], jump);
			return;
		}
	}
}

static void take_span(void *context, const struct span *span)
{
	struct plot *plot = context;
	struct chart *chart = &plot->chart;
	bool first = !plot->last.axes;
	double time;

	if (first)
		plot->origin = span->start[chart->base];
	time = (double)(span->start[chart->base] - plot->origin);
	chart->length =
		(double)wide_max(span->end[chart->base] - plot->origin, 1);

	if (span->line &&
	    (first || span->line->generation != plot->generation)) {
		plot->generation = span->line->generation;
		add_mark(plot, time, MARK_GENERATION, span->clocksource, 0);
	}
	mark_steps(plot, span, time);

	for (int axis = chart->base + 1; axis < DOMAIN_COUNT; axis++) {
		struct chart_series *series = &chart->series[axis];

		if (!(span->axes & AXIS_BIT(axis))) {
			series->broken = true;
			continue;
		}
		if (first || series->broken || jump_of(&plot->last, span, axis))
			add_point(plot, axis, span->start);
		add_point(plot, axis, span->end);
	}
	plot->last = *span;
}

/* The picture calls the partitions of a Go trace generations, as Go does. */
static void mark_go(struct plot *plot, const struct go_trace *trace)
{
	for (size_t i = 0; i < trace->count; i++) {
		const struct go_partition *at = &trace->partitions[i];
		char number[sizeof(plot->chart.marks->what)];

		snprintf(number, sizeof(number), "%" PRIu64, at->number);
		add_mark(plot, (double)(at->monotonic - plot->origin),
			 MARK_GENERATION, number, 0);
	}
}

static int gather_go(struct plot *plot, struct binfile *in)
{
	struct history *trace = history_read(in);
	int err = 0;

	if (!trace)
		return -1;
	plot->chart.base = RAWCLOCK_MONOTONIC;
	if (trace->axes & AXIS_BIT(RAWCLOCK_REALTIME)) {
		history_walk(trace, &(struct span_sink){ take_span, plot });
		mark_go(plot, &trace->go);
	} else {
		err = report_error(
			in->report,
			"%s: with one clock there is nothing to plot",
			in->name);
	}
	history_free(trace);
	return err;
}

/* The reference's time is drawn as utc, from one exchange to the next. */
static int gather_log(struct plot *plot, struct binfile *in)
{
	const struct span_sink sink = { take_span, plot };
	struct history *log = history_stream_log(in, &sink);

	if (!log)
		return -1;
	for (size_t i = 0; i < log->reference.count; i++) {
		const struct reference_point *point = &log->reference.points[i];
		wide_t clocks[AXIS_COUNT] = {
			[RAWCLOCK_RAW] = point->raw,
			[AXIS_UTC] = (wide_t)point->raw + point->lead +
				     log->reference.dates.date,
		};

		if (i && point->generation != point[-1].generation)
			plot->chart.series[AXIS_UTC].broken = true;
		if (point->raw >= plot->origin &&
		    point->raw <= plot->last.end[RAWCLOCK_RAW])
			add_point(plot, AXIS_UTC, clocks);
	}
	history_free(log);
	return 0;
}

static int gather(struct plot *plot, const char *path, struct report *report)
{
	struct binfile in;
	int err;

	if (binfile_open(&in, path, report))
		return -1;
	plot->chart.base = RAWCLOCK_RAW;
	err = go_detect(&in) ? gather_go(plot, &in) : gather_log(plot, &in);
	binfile_close(&in);
	return err;
}

static int write_chart(const struct chart *chart, const char *path,
		       struct report *report)
{
	struct output *output = NULL;
	struct readers readers = {};
	char *svg = NULL;
	size_t size = 0;
	FILE *memory = open_memstream(&svg, &size);
	int err = -1;

	output_add_source(&readers, chart->title);
	if (memory)
		chart_draw(memory, chart);
	if (!memory || fclose(memory))
		report_no_memory(report);
	else
		output = output_open(path, readers, report);
	if (output)
		err = output_close(output, !output_write(output, svg, size));
	free(svg);
	return err;
}

int plot_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "output", required_argument, NULL, 'o' },
		{ 0 },
	};
	const char *log, *output = NULL;
	struct report report = CLI_REPORT;
	int status = EXIT_SUCCESS;
	struct plot *plot;

	while (cli_option(argc, argv, "o:", options, help) != -1)
		output = optarg;
	if (optind != argc - 1)
		return cli_usage("name one log");
	log = binfile_path(argv[optind]);
	if (output_is_file(output, log))
		return cli_fail("%s is the log itself", output_name(output));

	plot = calloc(1, sizeof(*plot));
	if (!plot)
		return cli_fail("out of memory");
	plot->chart.title = log;
	if (gather(plot, log, &report) ||
	    write_chart(&plot->chart, output, &report))
		status = cli_fail_report(&report);
	free(plot);
	return status;
}
