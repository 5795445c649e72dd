/* SPDX-License-Identifier: MIT */
/*
 * The parts of rawclock merge. merge.c goes through them in this order:
 *
 *  1. merge-options.c reads the command line, merge-folder.c finds the files of each
 *     folder, and merge-output.c opens the output.
 *  2. merge-reference.c ties the clock logs to their reference, and merge-survey.c
 *     reads each input as far as its first event.
 *  3. merge-plan.c chooses the output's clock, and each input's log. It asks
 *     merge-home.c for the files of a folder, merge-system.c if no log is named, and
 *     merge-rivals.c if no clock is.
 *  4. merge-input.c imports each input. merge-order.c then places what a step has
 *     left in doubt, and merge-bound.c finishes its bound.
 *  5. merge-align.c moves the hosts by the job's collectives.
 *  6. merge-hosts.c, merge-system.c and merge-window.c check the whole, and
 *     merge-select.c and merge-window.c cut it down.
 *  7. An exporter writes it. merge-summary.c prints the closing table, and
 *     merge-between.c and merge-verdict.c the lines on the hosts and the job.
 *
 * Unless it says otherwise, a function that returns int gives 0, or -1 with the cause
 * in the merge's report.
 */
#ifndef MERGE_H
#define MERGE_H

#include "align/align.h"
#include "common/jobs.h"
#include "export/export.h"
#include "io/replace.h"
#include "progress.h"
#include "timeline/domain-spec.h"

/**
 * struct merge_log - a --log
 * @path: its file
 * @history: its content, once it is loaded
 * @host: the number of its host. Logs of one boot of one host share it.
 * @is_found: it is no --log, but one boot among the clock logs of a FOLDER
 * @is_linked: it is of the job's reference, or has exchanges with that
 */
struct merge_log {
	const char *path;
	struct history *history;
	int host;
	bool is_found;
	bool is_linked;
};

/**
 * struct merge_input - a FILE, and what became of it. It has one part in the store.
 * @path: as it was typed
 * @log: the index of its log, or -1
 * @options: the input options before it
 * @found_path: if it was found in a FOLDER, @path, which it owns; otherwise NULL
 * @is_passed_over: its survey has then shown it to be no trace or log
 * @pipe: between its survey and its import, its bytes if it cannot be opened again
 * @is_timeless: it has no times
 * @is_done: it has been imported, or will not be
 * @fault: why it is left out, or NULL
 * @format: what it turned out to be
 * @clock: the usual name of its clock, or NULL if it had no events
 * @basis: how that was known
 * @from: that clock
 * @is_unnamed: neither the user nor the input has named it
 * @usual: the axis that the survey has found, even if a rival was chosen later
 * @first: the time of its first event, as the input has it
 * @offset: is added to each of its times
 * @own: the range of its times with that offset, once it is imported
 * @stamping: how they were made
 * @host: the host that it names, or ""
 * @has_other_host: it names more than one, or one that is not its log's
 * @history: the clock log that it is converted with, or NULL
 * @boot: if that is one boot of a folder, a copy that has no link to the others
 * @guessed_end: if it has got its dates from this machine's clocks, with no --log,
 *	the realtime of its last event; otherwise 0
 * @rank: the rank that it states, or that its name has; or RANK_NONE
 * @may_be_local: it is a log, whose name may count the ranks of its own host alone
 * @calls: its part in the job's collectives
 * @host_number: the index of its host in the alignment, or -1
 * @unchosen: how many of its events --rank or --pid has left out
 * @bound: the widest error bound of its times
 * @clock_bound: the part of that which its conversion has
 * @doubt: why that is wider than its conversion's, if it is much wider; or NULL
 * @refused: how many of its events --skip has left out
 * @skips: what its importer has left out
 */
struct merge_input {
	const char *path;
	int log;
	struct input_options options;
	char *found_path;
	struct input *pipe;
	bool is_passed_over;
	bool is_timeless;
	bool is_done;
	char *fault;
	const char *format;
	const char *clock;
	enum clock_basis basis;
	struct domain_spec from;
	bool is_unnamed;
	int usual;
	int64_t first;
	int64_t offset;
	struct scope_range own;
	struct input_stamping stamping;
	char host[HOST_NAME_SIZE];
	bool has_other_host;
	const struct history *history;
	struct history boot;
	int64_t guessed_end;
	int64_t rank;
	struct calls calls;
	bool may_be_local;
	int host_number;
	uint64_t unchosen;
	uint64_t bound;
	uint64_t clock_bound;
	const char *doubt;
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
 * struct merge - a run of the verb
 * @logs: the logs, each file once
 * @log_count: the number of @logs
 * @host_count: the number of different hosts among them
 * @uses_reference: the linked logs go by the reference, and not by their time services
 * @reference_error: how far its dates are from UTC at most, or TIMELINE_UNBOUNDED
 * @contradicts_services: the exchanges and the time services cannot all be right
 * @system: the logs in the system's folder, or NULL
 * @same_hosts: the list after --same-host, or NULL
 * @inputs: the files
 * @input_count: the number of @inputs
 * @passed_over: how many other files the folders have
 * @passed_inputs: and how many of @inputs are such files
 * @found: while they are searched, the files so far, by a hash of their inodes
 * @readers: who may read all that the output is made from
 * @to: the clock of the output
 * @has_to: --to has named it
 * @has_one_clock: all inputs are on the same clock
 * @start: the start of the window
 * @end: its end
 * @ranks: the list after --rank, or NULL
 * @pids: the same for --pid
 * @steps: and for --step
 * @no_align: move no host
 * @skip: leave out what cannot be converted
 * @threads: how many may work at once
 * @output: the name after -o, or "-"
 * @exporter: writes the format that this name asks for
 * @store: the events
 * @event_count: how many it has
 * @job: the alignment of the hosts
 * @host_inputs: for each of its hosts, the first input
 * @written: the size of the output so far, before any gzip
 * @said: the warnings so far, by their hashes
 * @progress: on the terminal
 * @report: takes all messages
 */
struct merge {
	struct merge_log *logs;
	size_t log_count;
	int host_count;
	bool uses_reference;
	uint64_t reference_error;
	bool contradicts_services;
	struct history *system;
	const char *same_hosts;
	struct merge_input *inputs;
	size_t input_count;
	uint64_t passed_over;
	size_t passed_inputs;
	struct id_map found;
	struct readers readers;
	struct domain_spec to;
	bool has_to;
	bool has_one_clock;
	struct merge_edge start;
	struct merge_edge end;
	const char *ranks;
	const char *pids;
	const char *steps;
	bool no_align;
	bool skip;
	int threads;
	const char *output;
	exporter_fn *exporter;
	struct store store;
	size_t event_count;
	struct alignment job;
	const struct merge_input **host_inputs;
	uint64_t written;
	struct id_map said;
	struct progress progress;
	struct report report;
};

/* Fill in the members up to @exporter, but load nothing. Exits on wrong usage. */
void merge_parse_options(struct merge *merge, int argc, char **argv);

/* Put the files of each FOLDER in its place, and load the clock logs among them. */
int merge_expand_folders(struct merge *merge);

/*
 * @report has the reason why @input is refused. One file of a folder must not stop the
 * others, so unless it has calls, that becomes its fault, and this returns 0.
 */
int merge_leave_out(struct merge *merge, struct merge_input *input,
		    struct report *report);

/* Fail with the first input's fault, if no input is left. */
int merge_check_left(struct merge *merge);

/* A number, which is not 0, for the host or log of each folder's files, and of each rank. */
struct homes {
	struct id_map folders;
	struct id_map ranks;
};

/* That of a folder whose files have several. */
#define HOME_SEVERAL UINT32_MAX

/* Note the @home of the file @path, which may have a @rank. Returns 0 or -1. */
int homes_add(struct homes *homes, const char *path, int64_t rank,
	      uint32_t home);

/* That of the nearest folder of @path that has one, or 0. Its name has *@length bytes. */
uint32_t homes_of_folder(const struct homes *homes, const char *path,
			 size_t *length);
/* The length of the short name of @host if that is a word of @path, or else 0. */
size_t path_names_host(const char *path, const char *host);

void homes_free(struct homes *homes);

/* Give each such file a clock log: for its survey the nearest, and then its own. */
void merge_lend_logs(struct merge *merge);
int merge_assign_logs(struct merge *merge);

/* Whether the file @path with this @start, which may be changed, is an output of merge. */
#define OUTPUT_START_SIZE (PATH_MAX + 64)
bool merge_is_output(const struct merge *merge, const char *path,
		     char start[OUTPUT_START_SIZE]);

/* Check the names of all files, and open the output. Returns NULL on failure. */
struct output *merge_open_output(struct merge *merge);

/*
 * The jobs for each input, whose context is the merge. The first is its survey. The
 * second looks for a fault that the plan shows, and the third imports it.
 */
int merge_survey_input(struct job *job);
int merge_check_input(struct job *job);
int merge_read_input(struct job *job);

/* After the survey: go through the inputs that have events. */
#define for_each_timed(input, merge)                                      \
	for ((input) = (merge)->inputs;                                   \
	     (input) < (merge)->inputs + (merge)->input_count; (input)++) \
		if (!(input)->clock) {                                    \
		} else

/* The axes on which @input can be shown with no log. */
unsigned int merge_clocks_of(const struct merge_input *input);

/* The time of its first event, with its offset. */
int64_t merge_first_time(const struct merge_input *input);

int merge_plan(struct merge *merge);

/* Give the logs in the system's folder to the inputs that they may serve. */
void merge_offer_system_logs(struct merge *merge);

/* After the imports: refuse an input that this machine's clocks have made unlikely. */
int merge_check_system(struct merge *merge);

/* Choose a clock for each input that names none. */
int merge_choose_rivals(struct merge *merge);

/*
 * Widen the bound of such an input, whose times range over @own, to cover the other
 * clocks that fit, or refuse it. The cause goes to @report.
 */
int merge_weigh_rivals(const struct merge *merge, struct merge_input *input,
		       struct scope_range own, struct report *report);

/* Read a TIME of --start or --end for the domain @to. Returns 0 or -1. */
int merge_parse_edge(struct merge_edge *edge, const struct domain_spec *to,
		     struct report *report);

/* Find the corrections of the hosts, and unless --no-align was given, apply them. */
int merge_align(struct merge *merge);
void merge_free_alignment(struct merge *merge);

/* Where that has put a @time of @input. */
int64_t merge_corrected(const struct merge *merge,
			const struct merge_input *input, int64_t time);

/* Whether @list is like "0,8-15". */
bool merge_is_list(const char *list);

/* The N of a @path such as "run/rank-N.log", or RANK_NONE. */
int64_t merge_rank_in_name(const char *path);

/* Whether --rank leaves out @rank, which may be RANK_NONE. */
bool merge_hides_rank(const struct merge *merge, int64_t rank);

/* Apply --rank and --pid, and after the alignment drop the hosts with no chosen rank. */
int merge_choose_events(struct merge *merge);
int merge_choose_hosts(struct merge *merge);

/* Set @range to the time that the steps of --step cover. */
int merge_find_steps(struct merge *merge, struct scope_range *range);

/* Warn if the output is too large for a browser. */
void merge_check_size(struct merge *merge);

/* Cut the store to the window. */
int merge_cut_window(struct merge *merge);

/* Refuse an input whose dates have no zone, and seem to be in another. */
int merge_check_zones(struct merge *merge);

/* Warn of the inputs that lie apart from the others in time. */
void merge_check_overlap(struct merge *merge);

/* Give each loaded log the number of its host, and count the hosts. */
void merge_number_hosts(struct merge *merge);

/* Refuse inputs of several hosts, if the output's clock is each host's own. */
int merge_check_hosts(struct merge *merge);

/* The domain to convert an input to, if its log is @log, which may be NULL. */
const struct domain_spec *merge_target(const struct merge *merge,
				       const struct history *log);

/* An input that shows that there are several hosts, or NULL. */
const struct merge_input *merge_find_other_host(const struct merge *merge);

/* Whether the inputs of @log, which may be NULL, go to its utc. */
bool merge_is_corrected(const struct merge *merge, const struct history *log);

/* How far from the other hosts' utc a time of @input may be, if it has this @bound. */
uint64_t merge_bound_to_utc(const struct merge *merge,
			    const struct merge_input *input, uint64_t bound);

/* Add the name of the alignment's host @number to @name. */
void merge_name_host(const struct merge *merge, int number,
		     struct buffer *name);

/* Print what the collectives say of the hosts, and of the ranks. */
void merge_print_alignment(const struct merge *merge);
void merge_print_stragglers(const struct merge *merge);

/* With several hosts, print how each was corrected, and the bound between them. */
void merge_print_hosts(const struct merge *merge);

/* Once the logs have their hosts, choose those that follow the reference. Returns 0 or -1. */
int merge_join_reference(struct merge *merge);

#define BOUND_SIZE 32

/* An error bound with a unit. It is rounded up, so that it is still a bound. */
const char *merge_bound_text(char text[BOUND_SIZE], uint64_t bound);

/* Print the closing table on standard error. */
void merge_print_summary(const struct merge *merge);

#endif /* MERGE_H */
