/* SPDX-License-Identifier: MIT */
/*
 * The parts of rawclock merge. Unless it says otherwise, a function that returns
 * int gives 0, or -1 with the cause in the merge's report.
 */
#ifndef MERGE_H
#define MERGE_H

#include "common/jobs.h"
#include "export/export.h"
#include "progress.h"
#include "timeline/domain-spec.h"

/**
 * struct merge_log - a --log
 * @path: its file
 * @history: its content, once it is loaded
 * @host: the number of its host. Logs of one boot of one host share it.
 */
struct merge_log {
	const char *path;
	struct history *history;
	int host;
};

/**
 * struct merge_input - a FILE, and what became of it. It has one part in the store.
 * @path: as it was typed
 * @log: the index of its log, or -1
 * @options: the input options before it
 * @format: what it turned out to be
 * @clock: the usual name of its clock, or NULL if it had no events
 * @basis: how that was known
 * @bound: the widest error bound of its times
 * @refused: how many of its events --skip has left out
 * @skips: what its importer has left out
 */
struct merge_input {
	const char *path;
	int log;
	struct input_options options;
	const char *format;
	const char *clock;
	enum clock_basis basis;
	uint64_t bound;
	uint64_t refused;
	struct skip_count skips[SKIP_REASONS_MAX];
};

/**
 * struct merge_edge - a --start or an --end
 * @text: as it was typed, or NULL
 * @time: nanoseconds
 * @relative: @time counts from the first event, and is not a time of the output
 */
struct merge_edge {
	const char *text;
	int64_t time;
	bool relative;
};

/**
 * struct merge_system - the logs in the system's folder
 * @lock: is held while they are loaded
 * @was_tried: that has been done
 * @history: their content, or NULL
 * @warnings: what the loading had to say
 */
struct merge_system {
	pthread_mutex_t lock;
	bool was_tried;
	struct history *history;
	struct buffer warnings;
};

/**
 * struct merge - a run of the verb
 * @logs: the logs, each file once
 * @log_count: the number of @logs
 * @host_count: the number of different hosts among them
 * @system: the logs in the system's folder
 * @inputs: the files
 * @input_count: the number of @inputs
 * @to: the clock of the output
 * @start: the start of the window
 * @end: its end
 * @skip: leave out what cannot be converted
 * @threads: how many may work at once
 * @output: the name after -o, or "-"
 * @exporter: writes the format that this name asks for
 * @store: the events
 * @event_count: how many it has
 * @said: the warnings so far, by their hashes
 * @progress: on the terminal
 * @report: takes all messages
 */
struct merge {
	struct merge_log *logs;
	size_t log_count;
	int host_count;
	struct merge_system system;
	struct merge_input *inputs;
	size_t input_count;
	struct domain_spec to;
	struct merge_edge start;
	struct merge_edge end;
	bool skip;
	int threads;
	const char *output;
	exporter_fn *exporter;
	struct store store;
	size_t event_count;
	struct id_map said;
	struct progress progress;
	struct report report;
};

/* Fill in the members up to @exporter, but load nothing. Exits on wrong usage. */
void merge_parse_options(struct merge *merge, int argc, char **argv);

/* Import the input of this @job, whose context is the merge, into the store. */
int merge_read_input(struct job *job);

/*
 * The logs in the system's folder, or NULL unless no --log was named, an input
 * needs one, and they cover its @first time. @host is the one that it names, or "".
 */
const struct history *merge_system_log(struct merge *merge, const char *host,
				       const struct domain_spec *from,
				       int64_t first, struct report *report);

/* Read a TIME of --start or --end for the domain @to. Returns 0 or -1. */
int merge_parse_edge(struct merge_edge *edge, const struct domain_spec *to,
		     struct report *report);

/* Cut the store to the window. */
void merge_cut_window(struct merge *merge);

/* Warn of the inputs that lie apart from the others in time. */
void merge_check_overlap(struct merge *merge);

/* Give each loaded log the number of its host, and count the hosts. */
void merge_number_hosts(struct merge *merge);

/* The domain to convert an input to, if its log is @log, which may be NULL. */
const struct domain_spec *merge_target(const struct merge *merge,
				       const struct history *log);

/* With several hosts, print how each was corrected, and the bound between them. */
void merge_print_hosts(const struct merge *merge);

#define BOUND_SIZE 32

/* An error bound with a unit. It is rounded up, so that it is still a bound. */
const char *merge_bound_text(char text[BOUND_SIZE], uint64_t bound);

/* Print the closing table on standard error. */
void merge_print_summary(const struct merge *merge);

#endif /* MERGE_H */
