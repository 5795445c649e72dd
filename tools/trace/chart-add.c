// SPDX-License-Identifier: MIT
/*
 * Fill a chart in a fixed amount of memory, however long the log is. When it is
 * full, the time so far is divided into slots, which are narrower than a pixel.
 * Only what can be seen of each slot is kept, and that frees half of the room.
 */
#include "chart.h"

/* A slot keeps at most four points, or one mark of each kind. */
#define SLOTS (CHART_ROOM >> 3)

static int slot_of(const struct chart *chart, double time)
{
	double slot = SLOTS * time / chart->length;

	if (slot < 0)
		return 0;
	return slot < SLOTS ? (int)slot : SLOTS;
}

/* Keep the first, the lowest, the highest and the last point of each slot. */
static void thin_points(const struct chart *chart, struct chart_series *series)
{
	struct point *points = series->points;
	size_t kept = 0;

	for (size_t first = 0, end; first < series->count; first = end) {
		int slot = slot_of(chart, points[first].time);
		size_t low = first, high = first;

		for (end = first; end < series->count &&
				  slot_of(chart, points[end].time) <= slot;
		     end++) {
			if (points[end].offset < points[low].offset)
				low = end;
			if (points[end].offset > points[high].offset)
				high = end;
		}
		for (size_t i = first; i < end; i++)
			if (i == first || i == low || i == high || i == end - 1)
				points[kept++] = points[i];
	}
	series->count = kept;
}

static void thin_marks(struct chart *chart)
{
	int free_from[MARK_KINDS] = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < chart->mark_count; i++) {
		const struct mark *mark = &chart->marks[i];
		int slot = slot_of(chart, mark->time);

		if (slot < free_from[mark->kind])
			continue;
		free_from[mark->kind] = slot + 1;
		chart->marks[kept++] = *mark;
	}
	chart->mark_count = kept;
}

void chart_add_point(struct chart *chart, int axis, struct point point)
{
	struct chart_series *series = &chart->series[axis];

	if (series->count == CHART_ROOM)
		thin_points(chart, series);
	series->points[series->count++] = point;
}

void chart_add_mark(struct chart *chart, const struct mark *mark)
{
	if (chart->mark_count == CHART_ROOM)
		thin_marks(chart);
	chart->marks[chart->mark_count++] = *mark;
}
