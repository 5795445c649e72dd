// SPDX-License-Identifier: MIT
/* Choose the processes that a round of the survey looks at, and limit its notes. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/domain.h"
#include "log-state.h"
#include "survey.h"

/* In the long run, the notes take no more of the log than its snapshots do. */
#define BYTES_PER_SECOND 40

#define TURNS_PER_ROUND 8

/* A process is young for at least this long. A container is set up by then. */
#define YOUNG_NS (NSEC_PER_SEC * 9 / 10)

/* /proc lists processes in order, each at a position just above its pid plus this. */
#define FIRST_PROCESS_POSITION 256

int proc_open(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

FILE *proc_fopen(pid_t pid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return fopen(path, "re");
}

uint8_t *note_put_name(uint8_t *at, const char *name)
{
	return mempcpy(log_put_varint(at, strlen(name)), name, strlen(name));
}

uint8_t *note_put_shift(uint8_t *at, struct timens_offsets shift)
{
	at = log_put_varint(at, log_zigzag(shift.monotonic));
	return log_put_varint(at, log_zigzag(shift.boottime));
}

void survey_note(struct proc_survey *survey, uint8_t tag, uint8_t *item,
		 uint8_t *end)
{
	size_t size = log_label_item(item, tag, end) - item;

	survey->spent += LOG_FRAME_SIZE + size + LOG_CHECKSUM_SIZE;
	rawclock_log_write_note(survey->log, survey->fd, LOG_NOTE_ORIGIN, item,
				size);
}

/* The pid that the kernel has given out last, or 0 if it does not say. */
static pid_t latest_pid(void)
{
	int fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	char text[128] = "", *word;

	if (fd < 0)
		return 0;
	word = read(fd, text, sizeof(text) - 1) > 0 ? strrchr(text, ' ') : NULL;
	close(fd);
	return word ? (pid_t)strtol(word, NULL, 10) : 0;
}

/*
 * Look at up to @most processes whose pids are above @after and at most @last.
 * Returns the pid to go on after, or 0 if none is left. readdir() would make the
 * kernel list a thousand processes at a time.
 */
static pid_t look_at(struct proc_survey *survey, int proc, pid_t after,
		     pid_t last, int most, uint64_t since)
{
	char list[512] __attribute__((aligned(8)));
	struct dirent64 *entry;
	long size;

	lseek(proc, (off_t)after + FIRST_PROCESS_POSITION, SEEK_SET);
	while ((size = syscall(SYS_getdents64, proc, list, sizeof(list))) > 0) {
		for (long at = 0; at < size; at += entry->d_reclen) {
			pid_t pid;

			entry = (struct dirent64 *)(list + at);
			pid = (pid_t)strtol(entry->d_name, NULL, 10);
			if (pid > last)
				return 0;
			if (pid <= after)
				continue;
			containers_look(survey, pid);
			spaces_look(survey, pid, since);
			if (!--most)
				return pid;
		}
	}
	return 0;
}

static void look_at_young(struct proc_survey *survey, int proc, pid_t latest)
{
	pid_t after = survey->marks[0];

	/* The pids have wrapped around. */
	if (latest < after) {
		look_at(survey, proc, after, INT_MAX, INT_MAX, survey->begun);
		after = 0;
	}
	if (latest > after)
		look_at(survey, proc, after, latest, INT_MAX, survey->begun);
}

static void look_at_old(struct proc_survey *survey, int proc, uint64_t now)
{
	if (!survey->turn) {
		survey->laps[0] = survey->laps[1];
		survey->laps[1] = now;
		id_map_free(&survey->resting);
	}
	survey->turn = look_at(survey, proc, survey->turn, INT_MAX,
			       TURNS_PER_ROUND, survey->laps[0]);
}

static void earn(struct proc_survey *survey, uint64_t now)
{
	uint64_t earned = (now / NSEC_PER_SEC - survey->begun / NSEC_PER_SEC) *
			  BYTES_PER_SECOND;

	survey->spent -= earned < survey->spent ? earned : survey->spent;
}

void survey_round(struct proc_survey *survey)
{
	uint64_t now;
	pid_t latest;
	int proc;

	if (rawclock_gettime(survey->clock, RAWCLOCK_RAW, &now))
		return;
	proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (proc < 0)
		return;
	latest = latest_pid();
	earn(survey, now);
	if (!survey->rounds++) {
		survey->own_uts = host_namespace(0, "uts");
		survey->laps[1] =
			rawclock_log_last(survey->log)->ns[RAWCLOCK_RAW];
		survey->marks[0] = survey->marks[1] = latest;
		survey->marked = now;
		look_at(survey, proc, 0, INT_MAX, INT_MAX, survey->laps[1]);
	} else {
		look_at_young(survey, proc, latest);
	}
	if (now >= survey->marked + YOUNG_NS) {
		look_at_old(survey, proc, now);
		survey->marks[0] = survey->marks[1];
		survey->marks[1] = latest;
		survey->marked = now;
	}
	close(proc);
	spaces_settle(survey);
	survey->begun = now;
}

void survey_free(struct proc_survey *survey)
{
	id_map_free(&survey->resting);
	id_map_free(&survey->names);
	spaces_free(survey);
}
