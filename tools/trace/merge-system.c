// SPDX-License-Identifier: MIT
/*
 * When no --log is named, this machine's clocks stand in: the folder that its recorder
 * keeps, or else the live page. Nobody has said that they are an input's own, and the
 * clocks of any boot would give it some date. So that date must be a likely one.
 */
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/host.h"
#include "merge.h"
#include "timeline/origin.h"

/* How soon after its last event a file is written, or if it names this host. */
#define WRITING_NS (60 * NSEC_PER_SEC)
#define NAMED_WRITING_NS (3600 * NSEC_PER_SEC)

static bool covers(const struct merge *merge, const struct merge_input *input)
{
	struct report ignored = {};
	struct timeline *probe = timeline_open(merge->system, &input->from,
					       &merge->to, &ignored);
	bool is_covered = probe &&
			  timeline_covers(probe, merge_first_time(input));

	timeline_close(probe);
	return is_covered;
}

void merge_offer_system_logs(struct merge *merge)
{
	struct report own = { merge->report.warn,
			      .context = merge->report.context };
	const char *folder = host_log_folder();
	struct merge_input *input;

	if (access(folder, F_OK))
		return;
	merge->system = history_load(folder, &own);
	if (!merge->system || history_share(merge->system, &own)) {
		report_warning(&own, "warning: %s", own.error);
		return;
	}
	for_each_timed(input, merge) {
		if (!origin_is_host(merge->system, input->host,
				    merge->same_hosts))
			continue;
		if (input->from.axis == merge->to.axis) {
			input->history = merge->system;
		} else if (covers(merge, input)) {
			input->history = merge->system;
			report_warning(&own,
				       "no --log, so this uses the logs in %s",
				       folder);
		} else if (!(merge_clocks_of(input) &
			     AXIS_BIT(merge->to.axis))) {
			report_warning(
				&own,
				"%s: the logs in %s no longer cover it, or never did",
				input->path, folder);
		}
	}
}

static wide_t written_at(const char *path)
{
	struct stat status;

	if (!strcmp(path, "-") ? fstat(STDIN_FILENO, &status) :
				 stat(path, &status))
		status.st_mode = 0;
	if (!S_ISREG(status.st_mode))
		status.st_mtime = time(NULL);
	return (wide_t)status.st_mtime * NSEC_PER_SEC;
}

static bool meets_trusted(const struct merge *merge, const struct part *part)
{
	for (size_t i = 0; i < merge->input_count; i++) {
		const struct part *other = &merge->store.parts[i];

		if (!merge->inputs[i].guessed_end && other->count &&
		    other->first <= (wide_t)part->last + WRITING_NS &&
		    part->first <= (wide_t)other->last + WRITING_NS)
			return true;
	}
	return false;
}

/* Whether @input has ended before its file was written, and less than @soon before. */
static bool has_ended(const struct merge_input *input, wide_t soon)
{
	wide_t age = written_at(input->path) - input->guessed_end;

	return age > -WRITING_NS && age < soon;
}

int merge_check_system(struct merge *merge)
{
	struct merge_input *input;

	for_each_timed(input, merge)
		if (has_ended(input, origin_is_nameless(input->host, NULL) ?
					     WRITING_NS :
					     NAMED_WRITING_NS))
			input->guessed_end = 0;
	for_each_timed(input, merge) {
		if (!input->guessed_end ||
		    (has_ended(input, INT64_MAX) &&
		     meets_trusted(merge,
				   &merge->store.parts[input - merge->inputs])))
			continue;
		report_error(
			&merge->report,
			"%s: nothing shows that this is from this machine and boot, since by its clocks the events are far from the file's date and from the other inputs; name their log with --log%s%s",
			input->path,
			input->history ?
				", which may be " :
				", or give them dates with 'rawclock convert'",
			input->history ? host_log_folder() : "");
		if (merge_leave_out(merge, input, &merge->report))
			return -1;
	}
	return 0;
}
