// SPDX-License-Identifier: MIT
/* What rawclock knows about the tables of an export of Nsight Systems. */
#include <stdbool.h>
#include <string.h>

#include "common/macros.h"
#include "query.h"

#define CUPTI(kind) "CUPTI_ACTIVITY_KIND_" kind

/* In the expressions, the table is "t". */
#define STRING(column) "(SELECT value FROM StringIds WHERE id = t." column ")"
#define LABEL(table, column) \
	"(SELECT label FROM " table " WHERE id = t." column ")"
#define SIZE(what) "t." what "X || ' x ' || t." what "Y || ' x ' || t." what "Z"
#define NVTX_NAME(category)                                                \
	"(SELECT name FROM temp.nvtx_names WHERE pid = t.globalTid >> 24 " \
	"AND domain = t.domainId AND category = " category ")"

static const struct nsys_table known[] = {
	{ CUPTI("KERNEL"), .category = "kernel" },
	{ CUPTI("MEMCPY"), .category = "memcpy" },
	{ CUPTI("MEMSET"), .category = "memset" },
	{ CUPTI("GRAPH_TRACE"), .category = "graph" },
	{ CUPTI("RUNTIME"), .category = "cuda" },
	{ CUPTI("OVERHEAD"), .category = "overhead" },
	{ "PROFILER_OVERHEAD", .category = "overhead" },
	{ "OSRT_API", .category = "osrt" },
	{ "NVTX_EVENTS", .category = "nvtx" },
	/* These name a stream, but are not work that it did. */
	{ CUPTI("SYNCHRONIZATION"),
	  .skipped = "records of CUDA synchronization" },
	{ CUPTI("CUDA_EVENT"), .skipped = "records of CUDA events" },
	{ "COMPOSITE_EVENTS", .skipped = "CPU samples" },
	{ "SCHED_EVENTS", .skipped = "context switches" },
	{ "GPU_METRICS", .skipped = "GPU metrics" },
	{ "DIAGNOSTIC_EVENT", .skipped = "diagnostic messages" },
	{}
};

/* For each fixed column, the expressions to try. The first with a value counts. */
static const char *const fixed[NSYS_FIRST_ARG][6] = {
	[NSYS_ROW] = { "t.rowid" },
	[NSYS_START] = { "t.start" },
	[NSYS_END] = { "t.[end]" },
	[NSYS_NAME] = { STRING("shortName"), STRING("demangledName"),
			STRING("nameId"), "t.text", STRING("textId"),
			"'memcpy ' || " LABEL("ENUM_CUDA_MEMCPY_OPER",
					      "copyKind") },
	[NSYS_GLOBAL_ID] = { "t.globalTid", "t.globalPid" },
	[NSYS_CORRELATION] = { "t.correlationId" },
	[NSYS_DEVICE] = { "t.deviceId" },
	[NSYS_STREAM] = { "t.streamId" },
	[NSYS_NVTX_TYPE] = { "t.eventType" },
};

static const struct {
	const char *name;
	const char *expression;
} args[] = {
	{ "full name", STRING("demangledName") },
	{ "grid", SIZE("grid") },
	{ "block", SIZE("block") },
	{ "registers per thread", "t.registersPerThread" },
	{ "static shared memory", "t.staticSharedMemory" },
	{ "dynamic shared memory", "t.dynamicSharedMemory" },
	{ "bytes", "t.bytes" },
	{ "value", "t.value" },
	{ "from", LABEL("ENUM_CUDA_MEM_KIND", "srcKind") },
	{ "to", LABEL("ENUM_CUDA_MEM_KIND", "dstKind") },
	{ "from GPU", "t.srcDeviceId" },
	{ "to GPU", "t.dstDeviceId" },
	{ "graph", "t.graphId" },
	{ "graph node", "t.graphNodeId" },
	{ "context", "t.contextId" },
	{ "correlation", "t.correlationId" },
	{ "returned", "t.returnValue" },
	{ "domain", NVTX_NAME("-1") },
	{ "category", "coalesce(" NVTX_NAME("t.category") ", t.category)" },
	{ "payload", "coalesce(t.uint64Value, t.int64Value, t.doubleValue, "
		     "t.uint32Value, t.int32Value, t.floatValue)" },
	{ "json", "coalesce(t.jsonText, " STRING("jsonTextId") ")" },
};

_Static_assert(ARRAY_SIZE(args) <= NSYS_ARGS_MAX, "too many arguments");

/*
 * Rows of NVTX_EVENTS name its categories (type 33) and domains (type 75). This
 * fails if there is no such table, and then no expression uses the names.
 */
void nsys_prepare(sqlite3 *db)
{
	sqlite3_exec(
		db,
		"CREATE TEMP TABLE nvtx_names (pid INT, domain INT, category INT, name, "
		"PRIMARY KEY (pid, domain, category)); "
		"REPLACE INTO temp.nvtx_names SELECT globalTid >> 24, domainId, "
		"CASE eventType WHEN 33 THEN category ELSE -1 END, text "
		"FROM NVTX_EVENTS WHERE eventType IN (33, 75)",
		NULL, NULL, NULL);
}

const struct nsys_table *nsys_find_table(const char *name)
{
	const struct nsys_table *table = known;

	while (table->name && strcmp(table->name, name) != 0)
		table++;
	return table;
}

static int prepare(sqlite3 *db, const char *columns, const char *table,
		   sqlite3_stmt **query)
{
	char *sql = sqlite3_mprintf("SELECT %s FROM main.\"%w\" AS t", columns,
				    table);
	int status = sql ? sqlite3_prepare_v2(db, sql, -1, query, NULL) :
			   SQLITE_NOMEM;

	sqlite3_free(sql);
	return status;
}

static bool works(sqlite3 *db, const char *expression, const char *table)
{
	sqlite3_stmt *query = NULL;
	int status = prepare(db, expression, table, &query);

	sqlite3_finalize(query);
	return status == SQLITE_OK;
}

enum nsys_layout nsys_layout_of(sqlite3 *db, const char *table)
{
	if (nsys_find_table(table)->skipped)
		return NSYS_OTHER;
	if (!strcmp(table, "NVTX_EVENTS"))
		return NSYS_NVTX;
	if (works(db, "t.start, t.[end], t.deviceId, t.streamId", table))
		return NSYS_GPU;
	if (works(db, "t.start, t.[end], t.globalTid", table))
		return NSYS_CALL;
	if (works(db, "t.start", table) || works(db, "t.timestamp", table))
		return NSYS_OTHER;
	return NSYS_NO_EVENTS;
}

int nsys_query(sqlite3 *db, const char *table, enum nsys_layout layout,
	       sqlite3_stmt **query)
{
	sqlite3_str *sql;
	char *columns;
	int status;

	if (layout == NSYS_OTHER)
		return prepare(db, "count(*)", table, query);
	sql = sqlite3_str_new(db);
	for (size_t i = 0; i < ARRAY_SIZE(fixed); i++) {
		sqlite3_str_appendall(sql, i ? ", coalesce(" : "coalesce(");
		for (size_t j = 0; j < ARRAY_SIZE(*fixed) && fixed[i][j]; j++)
			if (works(db, fixed[i][j], table))
				sqlite3_str_appendf(sql, "%s, ", fixed[i][j]);
		sqlite3_str_appendall(sql, "NULL, NULL)");
	}
	for (size_t i = 0; i < ARRAY_SIZE(args); i++)
		if (works(db, args[i].expression, table))
			sqlite3_str_appendf(sql, ", %s AS [%s]",
					    args[i].expression, args[i].name);
	columns = sqlite3_str_finish(sql);
	status = columns ? prepare(db, columns, table, query) : SQLITE_NOMEM;
	sqlite3_free(columns);
	return status;
}
