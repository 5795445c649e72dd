// SPDX-License-Identifier: MIT
/*
 * Make the events of an SQLite export of Nsight Systems, one table after the other. Each
 * process gets these tracks:
 *
 *	thread 4712		its calls, and NVTX's marks and nested ranges
 *	GPU 0 stream 7		kernels, copies and memsets
 *	NVTX ranges		those that may overlap, or end in another thread
 */
#include <inttypes.h>
#include <stdio.h>

#include "input/import.h"
#include "query.h"
#include "nsys.h"

/* The GPU's tables come first, so that a call can tell whether it caused work. */
#define TABLES                                                                       \
	"SELECT name FROM main.sqlite_master WHERE type = 'table' AND rootpage > 0 " \
	"ORDER BY instr(sql, 'streamId') = 0, name"

/* A viewer shows the name with the highest priority, unless NVTX gives one. */
#define THREAD_NAMES \
	"SELECT globalTid, value FROM ThreadNames JOIN StringIds ON id = nameId ORDER BY priority"
#define NVTX_THREAD_NAMES \
	"SELECT globalTid, text FROM NVTX_EVENTS WHERE eventType = 39"
#define PROCESS_NAMES "SELECT globalPid, name FROM PROCESSES"
#define HOST_NAME \
	"SELECT 0, value FROM TARGET_INFO_SYSTEM_ENV WHERE name = 'Hostname'"
#define SHIFT \
	"SELECT value FROM META_DATA_EXPORT WHERE name = 'EXPORT_PARAM_TIME_SHIFT'"

/* A message quotes the name of a table as far as it has these. */
#define TABLE_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The types of row in NVTX_EVENTS. Those of NVTXT were imported from text. */
enum {
	NVTX_MARK = 34,
	NVTX_PUSH_POP = 59,
	NVTX_START_END = 60,
	NVTXT_MARK = 65,
	NVTXT_PUSH_POP = 70,
	NVTXT_START_END = 71,
};

/**
 * struct nsys_state - the state of the importer
 * @db: the export
 * @session: when its session began
 * @shift: what --ts-shift has added to its times
 * @began: when the session began, on nsys's own clock, or 0
 * @ended: when it ended, likewise
 * @tables: lists the tables
 * @rows: selects from the present one, or is NULL between tables
 * @layout: what its rows are
 * @category: the category of its events
 * @unit: the unit of its rows in messages
 * @flows: for each call, how many pieces of work on a GPU it has launched
 */
struct nsys_state {
	sqlite3 *db;
	struct nsys_session session;
	int64_t shift;
	int64_t began;
	int64_t ended;
	sqlite3_stmt *tables;
	sqlite3_stmt *rows;
	enum nsys_layout layout;
	const char *category;
	char unit[80];
	struct id_map flows;
};

static int fail_query(struct import *in)
{
	const struct nsys_state *nsys = in->state;

	return import_fail(in, "cannot read on from here: %s",
			   sqlite3_errmsg(nsys->db));
}

static struct slice text_of(sqlite3_stmt *row, int column)
{
	const char *text = (const char *)sqlite3_column_text(row, column) ?: "";

	return (struct slice){ text, text + sqlite3_column_bytes(row, column) };
}

static bool is_null(sqlite3_stmt *row, int column)
{
	return sqlite3_column_type(row, column) == SQLITE_NULL;
}

static int32_t pid_of(int64_t global_id)
{
	return (int32_t)((uint64_t)global_id >> NSYS_ID_BITS & NSYS_ID_MASK);
}

/* The track of a thread, or of a process if @global_id has no tid. */
static uint32_t track_of(struct import *in, int64_t global_id)
{
	int32_t pid = pid_of(global_id);
	int32_t tid = (int32_t)(global_id & NSYS_ID_MASK);

	return tid ? tracks_thread(&in->tracks, pid, tid) :
		     tracks_process(&in->tracks, pid);
}

/* A track of the process of @global_id, which is 0 if the row has none. */
static uint32_t named_track(struct import *in, int64_t global_id,
			    const char *name)
{
	int32_t pid = pid_of(global_id) ?: PID_UNKNOWN;

	return tracks_named(&in->tracks, tracks_process(&in->tracks, pid),
			    slice_of(name));
}

/* Read a time as nanoseconds from the start of the session. */
static int read_time(struct import *in, int column, int64_t *time)
{
	const struct nsys_state *nsys = in->state;

	if (sqlite3_column_type(nsys->rows, column) != SQLITE_INTEGER)
		return import_fail(in, "its %s is not a number of nanoseconds",
				   column == NSYS_START ? "start" : "end");
	*time = sqlite3_column_int64(nsys->rows, column);
	/* Only its size shows that an older export was made with --ts-normalize. */
	if (*time > nsys->session.realtime / 2)
		*time -= nsys->session.realtime;
	return 0;
}

static size_t read_args(sqlite3_stmt *row, struct arg *args)
{
	size_t count = 0;

	for (int i = NSYS_FIRST_ARG; i < sqlite3_column_count(row); i++) {
		const char *name = sqlite3_column_name(row, i) ?: "";

		switch (sqlite3_column_type(row, i)) {
		case SQLITE_NULL:
			continue;
		case SQLITE_INTEGER:
			args[count] =
				arg_int(name, sqlite3_column_int64(row, i));
			break;
		case SQLITE_FLOAT:
			args[count].name = slice_of(name);
			args[count].value.type = VALUE_REAL;
			args[count].value.real = sqlite3_column_double(row, i);
			break;
		default:
			args[count] = arg_text(name, text_of(row, i));
		}
		count++;
	}
	return count;
}

/* Each process numbers its calls by itself. Returns 0 if the row has no number. */
static uint64_t flow_of(sqlite3_stmt *row, int64_t global_id)
{
	uint32_t call = sqlite3_column_int64(row, NSYS_CORRELATION);

	return call ? (uint64_t)pid_of(global_id) << 32 | call : 0;
}

static int place_gpu_work(struct import *in, int64_t global_id,
			  struct event *event)
{
	struct nsys_state *nsys = in->state;
	uint64_t call = flow_of(nsys->rows, global_id);
	uint32_t earlier = id_map_get(&nsys->flows, call);
	char name[64];

	snprintf(name, sizeof(name), "GPU %lld stream %lld",
		 sqlite3_column_int64(nsys->rows, NSYS_DEVICE),
		 sqlite3_column_int64(nsys->rows, NSYS_STREAM));
	event->track = named_track(in, global_id, name);
	if (!call)
		return 0;
	/*
	 * One call can launch a graph of kernels, and each gets an arrow. That passes
	 * through, so it is drawn even if the GPU's clock puts the kernel first.
	 */
	event->flow_in = hash_word(0, call) + earlier;
	event->flow_out = event->flow_in;
	if (id_map_put(&nsys->flows, call, earlier + 1))
		return import_fail(in, "out of memory");
	return 0;
}

/*
 * nsys closes an NVTX range that never ended with a time of its own clock, and
 * not of the session. A nested range gets its start there, as both of its times,
 * and the other kind gets the end of the session as its end.
 */
static void find_unfinished(const struct nsys_state *nsys, struct event *event)
{
	int64_t end;

	if (nsys->began <= 0 ||
	    __builtin_sub_overflow(event->end, nsys->shift, &end) ||
	    end < nsys->began || end > nsys->ended ||
	    end <= nsys->ended - nsys->began)
		return;
	if (event->time == event->end)
		event->time -= nsys->began;
	else if (end != nsys->ended)
		return;
	event->kind = EVENT_BEGIN;
}

/* Returns false for a row that only gives something a name. */
static bool place_nvtx(struct import *in, int64_t global_id,
		       struct event *event)
{
	const struct nsys_state *nsys = in->state;
	int64_t type = sqlite3_column_int64(nsys->rows, NSYS_NVTX_TYPE);

	if (type == NVTX_START_END || type == NVTXT_START_END)
		event->track = named_track(in, global_id, "NVTX ranges");
	if (event->kind == EVENT_SLICE)
		find_unfinished(nsys, event);
	else if (type == NVTX_MARK || type == NVTXT_MARK)
		event->kind = EVENT_INSTANT;
	else
		return type == NVTX_PUSH_POP || type == NVTXT_PUSH_POP ||
		       event->track;
	return true;
}

static int decode_row(struct import *in)
{
	struct nsys_state *nsys = in->state;
	sqlite3_stmt *row = nsys->rows;
	int64_t global_id = sqlite3_column_int64(row, NSYS_GLOBAL_ID);
	struct arg args[NSYS_ARGS_MAX];
	struct event event = {
		.kind = is_null(row, NSYS_END) ? EVENT_BEGIN : EVENT_SLICE,
		.name = text_of(row, NSYS_NAME),
		.category = slice_of(nsys->category),
		.args = args,
		.arg_count = read_args(row, args),
	};

	in->place.number = sqlite3_column_int64(row, NSYS_ROW);
	if (read_time(in, NSYS_START, &event.time) ||
	    (event.kind == EVENT_SLICE && read_time(in, NSYS_END, &event.end)))
		return -1;
	if (event.kind == EVENT_SLICE && event.end < event.time) {
		import_skip(in, "events that end before they start", 1);
		return 0;
	}
	if (nsys->layout == NSYS_GPU) {
		if (place_gpu_work(in, global_id, &event))
			return -1;
	} else if (nsys->layout == NSYS_NVTX) {
		if (!place_nvtx(in, global_id, &event))
			return 0;
	} else if (id_map_get(&nsys->flows, flow_of(row, global_id))) {
		event.flow_out = hash_word(0, flow_of(row, global_id));
		event.more_flows =
			id_map_get(&nsys->flows, flow_of(row, global_id)) - 1;
	}
	if (!event.track)
		event.track =
			global_id & NSYS_ID_MASK ?
				track_of(in, global_id) :
				named_track(in, global_id, nsys->category);
	if (!slice_length(event.name))
		event.name = event.category;
	return import_emit(in, &event);
}

/* Returns 1, or 0 if there are no more tables, or -1. */
static int open_table(struct import *in)
{
	struct nsys_state *nsys = in->state;
	int status = sqlite3_step(nsys->tables);
	const char *name;

	in->place = (struct input_place){};
	if (status != SQLITE_ROW)
		return status == SQLITE_DONE ? 0 : fail_query(in);
	name = text_of(nsys->tables, 0).start;
	nsys->layout = nsys_layout_of(nsys->db, name);
	nsys->category = nsys_find_table(name)->category ?: name;
	if (nsys->layout == NSYS_NO_EVENTS)
		return 1;
	snprintf(nsys->unit, sizeof(nsys->unit), "%.*s row",
		 (int)strspn(name, TABLE_LETTERS), name);
	in->place.unit = nsys->unit;
	if (nsys_query(nsys->db, name, nsys->layout, &nsys->rows))
		return fail_query(in);
	return 1;
}

static int nsys_next(struct import *in)
{
	struct nsys_state *nsys = in->state;
	const struct nsys_table *table;
	int status;

	if (!nsys->rows)
		return open_table(in);
	status = sqlite3_step(nsys->rows);
	if (status == SQLITE_DONE) {
		sqlite3_finalize(nsys->rows);
		nsys->rows = NULL;
		return 1;
	}
	if (status != SQLITE_ROW)
		return fail_query(in);
	if (nsys->layout != NSYS_OTHER)
		return decode_row(in) ? -1 : 1;
	table = nsys_find_table(text_of(nsys->tables, 0).start);
	import_skip(in, table->skipped ?: "events of other tables",
		    sqlite3_column_int64(nsys->rows, 0));
	return 1;
}

/* @sql selects global ids and names, if it works. The id 0 stands for the host. */
static int read_names(struct import *in, const char *sql)
{
	const struct nsys_state *nsys = in->state;
	sqlite3_stmt *row;
	int status;

	if (sqlite3_prepare_v2(nsys->db, sql, -1, &row, NULL))
		return 0;
	while ((status = sqlite3_step(row)) == SQLITE_ROW) {
		int64_t global_id = sqlite3_column_int64(row, 0);
		struct slice name = text_of(row, 1);

		if (pid_of(global_id))
			tracks_set_name(&in->tracks, track_of(in, global_id),
					name);
		else if (!strcmp(sql, HOST_NAME))
			snprintf(in->origin.host, HOST_NAME_SIZE, "%s",
				 name.start);
	}
	status = status == SQLITE_DONE ? 0 : fail_query(in);
	sqlite3_finalize(row);
	return status;
}

static int nsys_start(struct import *in)
{
	struct nsys_state *nsys = in->state;
	sqlite3 *db = nsys_open(in->path, &nsys->session, in->report);

	if (!db)
		return -1;
	nsys->db = db;
	in->clock = (struct input_clock){ DOMAIN(AXIS_NSYS), CLOCK_BY_FILE };
	sqlite3_limit(db, SQLITE_LIMIT_LENGTH, 4 * (WINDOW_MAX_MIB << 20));
	nsys->began =
		nsys_select_int(db, "SELECT startTime FROM ANALYSIS_DETAILS");
	nsys->ended =
		nsys_select_int(db, "SELECT stopTime FROM ANALYSIS_DETAILS");
	nsys->shift = nsys_select_int(db, SHIFT);
	if (nsys->shift)
		import_warn(in,
			    "warning: its times keep the %" PRId64
			    " ns that nsys export --ts-shift has added",
			    nsys->shift);
	nsys_prepare(db);
	if (read_names(in, HOST_NAME) || read_names(in, PROCESS_NAMES) ||
	    read_names(in, THREAD_NAMES) || read_names(in, NVTX_THREAD_NAMES))
		return -1;
	if (sqlite3_prepare_v2(db, TABLES, -1, &nsys->tables, NULL))
		return fail_query(in);
	return 0;
}

static int nsys_read(struct import *in)
{
	struct nsys_state nsys = {};
	int status;

	in->state = &nsys;
	status = nsys_start(in) ?: 1;
	while (status > 0)
		status = nsys_next(in);
	in->state = NULL;
	sqlite3_finalize(nsys.rows);
	sqlite3_finalize(nsys.tables);
	nsys_close(nsys.db);
	id_map_free(&nsys.flows);
	return status;
}

const struct format nsys_format = {
	.name = "nsys",
	.summary = "a report of Nsight Systems, or its SQLite export",
	.read = nsys_read,
};
