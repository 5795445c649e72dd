// SPDX-License-Identifier: MIT
/* Draw a chart as SVG. Each clock gets a panel, because their scales differ. */
#include <math.h>
#include <string.h>

#include "common/macros.h"
#include "common/utf8.h"
#include "chart.h"

/* In pixels. */
#define WIDTH 960
#define LEFT 90
#define PLOT_WIDTH 840
#define TOP 100
#define PANEL_HEIGHT 84
#define PANEL_PITCH 120
#define PANEL_PADDING 8
#define LETTER_WIDTH 7
#define NOTE_PITCH 18

#define TIME_TICKS 8
#define OFFSET_TICKS 3

/* Without a least range, a steady clock's rounding would fill its panel. */
#define MIN_RANGE_NS 100

static const char style[] =
	"text{font:12px sans-serif;fill:#444}"
	".title{font-size:16px;font-weight:bold;fill:#111}"
	".name{font-weight:bold;fill:#111}.end{text-anchor:end}"
	".middle{text-anchor:middle}.panel{fill:#f7f7f5}.grid{stroke:#ddd}"
	".offset{fill:none;stroke:#1f62b5;stroke-width:2;stroke-linejoin:round;stroke-linecap:round}"
	"path.generation{stroke:#555;stroke-dasharray:6 4}"
	"path.step{stroke:#c8401f;stroke-dasharray:2 2}text.step{fill:#b03518}";

struct scale {
	double low, high;
	int top;
};

static void put_text(FILE *out, const char *text)
{
	while (*text) {
		size_t length = utf8_length(text);

		/* XML has no way to write controls, U+FFFE or U+FFFF. */
		if (!length || (unsigned char)*text < ' ' ||
		    !strncmp(text, "\357\277\276", 3) ||
		    !strncmp(text, "\357\277\277", 3))
			fputs("&#xFFFD;", out);
		else if (strchr("<>&", *text))
			fprintf(out, "&#%d;", *text);
		else
			fwrite(text, 1, length, out);
		text += length ? length : 1;
	}
}

/* Format @ns in the unit that suits @size. The next call overwrites the text. */
static const char *duration(double ns, double size)
{
	static const char *const units[] = { "ns", "\302\265s", "ms", "s" };
	static char text[32];
	size_t unit = 0;

	for (; fabs(size) >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++) {
		size /= 1000;
		ns /= 1000;
	}
	snprintf(text, sizeof(text), "%+.6g %s", ns, units[unit]);
	return ns ? text : "0";
}

/*
 * Choose the distance between the ticks of an axis: 1, 2 or 5 times a power of
 * ten, so that @range holds at most @ticks of them.
 */
static double tick_step(double range, int ticks)
{
	double least = range / ticks, step = pow(10, floor(log10(least)));

	if (step * 5 < least)
		return step * 10;
	if (step * 2 < least)
		return step * 5;
	return step < least ? step * 2 : step;
}

static double x_of(const struct chart *chart, double time)
{
	return LEFT + PLOT_WIDTH * fmin(fmax(time / chart->length, 0), 1);
}

static double y_of(const struct scale *scale, double offset)
{
	return scale->top + PANEL_PADDING +
	       (PANEL_HEIGHT - 2 * PANEL_PADDING) * (scale->high - offset) /
		       (scale->high - scale->low);
}

static struct scale scale_of(const struct chart_series *series, int top)
{
	struct scale scale = { .top = top };
	double spare;

	for (size_t i = 0; i < series->count; i++) {
		scale.low = fmin(scale.low, series->points[i].offset);
		scale.high = fmax(scale.high, series->points[i].offset);
	}
	spare = fmax(MIN_RANGE_NS - (scale.high - scale.low), 0) / 2;
	scale.low -= spare;
	scale.high += spare;
	return scale;
}

static void draw_grid(FILE *out, const struct scale *scale)
{
	double step = tick_step(scale->high - scale->low, OFFSET_TICKS + 1);

	fprintf(out,
		"<rect class='panel' x='%d' y='%d' width='%d' height='%d'/>\n",
		LEFT, scale->top, PLOT_WIDTH, PANEL_HEIGHT);
	for (int i = (int)ceil(scale->low / step); i * step <= scale->high;
	     i++) {
		double y = y_of(scale, i * step);

		fprintf(out, "<path class='grid' d='M%d %.1fh%d'/>", LEFT, y,
			PLOT_WIDTH);
		fprintf(out, "<text class='end' x='%d' y='%.1f'>%s</text>\n",
			LEFT - 6, y + 4,
			duration(i * step, fmax(scale->high, -scale->low)));
	}
}

/*
 * Of the points that share a column of pixels, only the first, the lowest, the
 * highest and the last can be seen, so only those are drawn.
 */
static void draw_series(FILE *out, const struct chart *chart,
			const struct chart_series *series,
			const struct scale *scale)
{
	const struct point *at = series->points, *end = at + series->count;

	fputs("<path class='offset' d='", out);
	while (at < end) {
		const struct point *first = at;
		double x = x_of(chart, at->time);
		double low = at->offset, high = low;

		for (at++; at < end && x_of(chart, at->time) < floor(x) + 1;
		     at++) {
			low = fmin(low, at->offset);
			high = fmax(high, at->offset);
		}
		fprintf(out, "%c%.1f %.1f", first->joined ? 'L' : 'M', x,
			y_of(scale, first->offset));
		if (at - first > 1)
			fprintf(out, "V%.1fV%.1fV%.1f", y_of(scale, low),
				y_of(scale, high), y_of(scale, at[-1].offset));
	}
	fputs("'/>\n", out);
}

static const char *const mark_class[] = { "generation", "step" };

static void draw_marks(FILE *out, const struct chart *chart, int top,
		       int height)
{
	double last[MARK_KINDS] = { 0 };

	for (size_t i = 0; i < chart->mark_count; i++) {
		const struct mark *mark = &chart->marks[i];
		double x = x_of(chart, mark->time);

		if (x < last[mark->kind] + 1)
			continue;
		last[mark->kind] = x;
		fprintf(out, "<path class='%s' d='M%.1f %dv%d'/>\n",
			mark_class[mark->kind], x, top, height);
	}
}

/*
 * Each kind of mark has a row of labels. A label that would overlap the one
 * before it is left out.
 */
static void draw_labels(FILE *out, const struct chart *chart)
{
	double taken[MARK_KINDS] = { 0 };

	for (int kind = 0; kind < MARK_KINDS; kind++)
		fprintf(out, "<text class='end %s' x='%d' y='%d'>%ss</text>\n",
			mark_class[kind], LEFT - 10, 54 + 16 * kind,
			mark_class[kind]);
	for (size_t i = 0; i < chart->mark_count; i++) {
		const struct mark *mark = &chart->marks[i];
		const char *size =
			mark->size ? duration(mark->size, mark->size) : "";
		size_t chars = strlen(mark->what) + strlen(size) + 2;
		double width = (double)chars * LETTER_WIDTH;
		double x = fmin(x_of(chart, mark->time), WIDTH - width);

		if (x < taken[mark->kind])
			continue;
		taken[mark->kind] = x + width;
		fprintf(out, "<text class='%s' x='%.1f' y='%d'>",
			mark_class[mark->kind], x, 54 + 16 * mark->kind);
		put_text(out, mark->what);
		fprintf(out, " %s</text>\n", size);
	}
}

static void draw_panel(FILE *out, const struct chart *chart, int axis, int top)
{
	const struct chart_series *series = &chart->series[axis];
	struct scale scale = scale_of(series, top);
	wide_t first = wide_abs(series->first);

	fprintf(out,
		"<g id='%s'><text x='%d' y='%d'><tspan class='name'>%s &#x2212; %s</tspan>, relative to %s%lld.%09lld s at the start</text>\n",
		axis_name(axis), LEFT, top - 6, axis_name(axis),
		axis_name(chart->base), series->first < 0 ? "-" : "+",
		(long long)(first / NSEC_PER_SEC),
		(long long)(first % NSEC_PER_SEC));
	draw_grid(out, &scale);
	draw_marks(out, chart, top, PANEL_HEIGHT);
	draw_series(out, chart, series, &scale);
	fputs("</g>\n", out);
}

static void draw_time_axis(FILE *out, const struct chart *chart, int y)
{
	double step = tick_step(chart->length, TIME_TICKS);

	for (int i = 0; i * step <= chart->length; i++) {
		double x = x_of(chart, i * step);

		fprintf(out,
			"<path stroke='#444' d='M%.1f %dv5'/><text class='middle' x='%.1f' y='%d'>%.9g</text>\n",
			x, y, x, y + 18, i * step / NSEC_PER_SEC);
	}
	fprintf(out,
		"<text class='middle' x='%d' y='%d'>seconds of %s time since the start</text>\n",
		LEFT + PLOT_WIDTH / 2, y + 38, axis_name(chart->base));
}

/* Whether the chart is of a clock log that lacks the scheduler clock @axis. */
static bool is_absent(const struct chart *chart, int axis)
{
	return chart->base == RAWCLOCK_RAW && AXIS_BIT(axis) & AXES_SCHED &&
	       !chart->series[axis].count;
}

static void draw_absent(FILE *out, const struct chart *chart, int y)
{
	for (int axis = 0; axis < AXIS_COUNT; axis++) {
		if (!is_absent(chart, axis))
			continue;
		y += NOTE_PITCH;
		fprintf(out,
			"<text x='%d' y='%d'>The log has no %s clock. Reading it needs %s.</text>\n",
			LEFT, y, axis_name(axis), domain_permission(axis));
	}
}

void chart_draw(FILE *out, const struct chart *chart)
{
	int top = TOP, bottom = TOP + PANEL_HEIGHT - PANEL_PITCH;
	int below = 52;

	for (int axis = 0; axis < AXIS_COUNT; axis++) {
		bottom += chart->series[axis].count ? PANEL_PITCH : 0;
		below += is_absent(chart, axis) ? NOTE_PITCH : 0;
	}
	fprintf(out,
		"<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
		"<style>%s</style>\n<rect width='100%%' height='100%%' fill='white'/>\n"
		"<text class='title' x='%d' y='28'>Clock offsets in ",
		WIDTH, bottom + below, WIDTH, bottom + below, style, LEFT);
	put_text(out, chart->title);
	fputs("</text>\n", out);
	draw_labels(out, chart);
	for (int axis = 0; axis < AXIS_COUNT; axis++) {
		if (chart->series[axis].count) {
			draw_panel(out, chart, axis, top);
			top += PANEL_PITCH;
		}
	}
	draw_time_axis(out, chart, bottom);
	draw_absent(out, chart, bottom + 40);
	fputs("</svg>\n", out);
}
