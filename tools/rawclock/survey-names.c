// SPDX-License-Identifier: MIT
/*
 * Find the host names of containers.
 *
 * The kernel tells the name only to a process that enters the UTS namespace. Root
 * may do that, and so may the user who made a rootless container. Everyone else,
 * and the recorder's service, can still read the mounts of any process. Docker,
 * containerd and Podman keep the name in a file, and mount that on /etc/hostname.
 * We never read the environment of a process, which holds secrets.
 */
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "log-state.h"
#include "survey.h"

#define NAME_CHARACTERS \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

/* Docker's default name is the start of the container's id. */
#define DOCKER_ID_LENGTH 64
#define DOCKER_NAME_LENGTH 12

/* A longer list of mounts is read only once in a lap, as is the host's own. */
#define MANY_MOUNTS 100

/* Whatever has this value rests until the next lap; see struct proc_survey. */
#define WHOLE_LAP UINT32_MAX

static void note_name(struct proc_survey *survey, const char *name)
{
	uint64_t key = hash_bytes(0, name, strlen(name));
	uint8_t item[LOG_NOTE_MAX];

	if (*name && !id_map_get(&survey->names, key) &&
	    survey_has_room(survey, SHARE_NAMES) &&
	    !id_map_put(&survey->names, key, 1))
		survey_note(survey, LOG_ORIGIN_CONTAINER, item,
			    note_put_name(item + 2, name));
}

/* Root can enter @uts and come back. Entering our own namespace proves that. */
static bool visit(int uts, struct utsname *names)
{
	int own = open("/proc/self/ns/uts", O_RDONLY | O_CLOEXEC);
	bool found = own >= 0 && !setns(own, CLONE_NEWUTS) &&
		     !setns(uts, CLONE_NEWUTS) && !uname(names);

	if (own >= 0) {
		setns(own, CLONE_NEWUTS);
		close(own);
	}
	return found;
}

/* There is no way back from a user namespace, so a child goes in our place. */
static bool send_child(int user, int uts, struct utsname *names)
{
	sigset_t all, before;
	int ends[2];
	pid_t child;
	bool found;

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		return false;
	/* It must not pass signals on to the command, nor wake us with SIGCHLD. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	child = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
	if (!child)
		_exit(setns(user, CLONE_NEWUSER) || setns(uts, CLONE_NEWUTS) ||
		      uname(names) ||
		      write(ends[1], names, sizeof(*names)) < 0);
	if (child > 0)
		waitpid(child, NULL, __WCLONE);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	found = read(ends[0], names, sizeof(*names)) == sizeof(*names);
	close(ends[0]);
	close(ends[1]);
	return found;
}

static bool ask_kernel(struct proc_survey *survey, pid_t pid)
{
	int uts = proc_open(pid, "ns/uts"), user = proc_open(pid, "ns/user");
	struct utsname names;
	bool found = uts >= 0 && user >= 0 &&
		     (visit(uts, &names) || send_child(user, uts, &names));

	if (found)
		note_name(survey, names.nodename);
	if (uts >= 0)
		close(uts);
	if (user >= 0)
		close(user);
	return found;
}

/* A line of mountinfo: the path @root of the filesystem @device is at @point. */
struct mount {
	char device[32], root[1024], point[1024];
};

static bool next_mount(FILE *file, struct mount *mount)
{
	return fscanf(file, "%*s %*s %31s %1023s %1023s%*[^\n]", mount->device,
		      mount->root, mount->point) == 3;
}

/*
 * Any user can choose @path, and others will read the log. So follow no link, open
 * no device, and take only a host name, from a file that is readable by all.
 */
static bool read_name(struct proc_survey *survey, const char *path)
{
	char link[32], real[PATH_MAX] = "", name[HOST_NAME_MAX + 2] = "";
	int place = open(path, O_PATH | O_CLOEXEC), fd = -1;
	struct stat status;
	ssize_t size;
	size_t length;

	if (place < 0)
		return false;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", place);
	if (readlink(link, real, sizeof(real) - 1) > 0 && !strcmp(real, path) &&
	    !fstat(place, &status) && S_ISREG(status.st_mode) &&
	    status.st_mode & 0004)
		fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(place);
	if (fd < 0)
		return false;
	size = read(fd, name, sizeof(name) - 1);
	close(fd);
	length = strspn(name, NAME_CHARACTERS);
	if (length > HOST_NAME_MAX ||
	    size != (ssize_t)length + (name[length] == '\n'))
		return false;
	name[length] = '\0';
	note_name(survey, name);
	return true;
}

/* Read the file that @theirs has mounted, through one of our own mounts. */
static bool read_source(struct proc_survey *survey, const struct mount *theirs)
{
	FILE *file = fopen("/proc/self/mountinfo", "re");
	char path[PATH_MAX];
	struct mount ours;
	bool found = false;

	if (!file)
		return false;
	while (!found && next_mount(file, &ours)) {
		size_t length = ours.root[1] ? strlen(ours.root) : 0;

		if (strcmp(ours.device, theirs->device) != 0 ||
		    strncmp(ours.root, theirs->root, length) != 0 ||
		    theirs->root[length] != '/')
			continue;
		snprintf(path, sizeof(path), "%s%s",
			 ours.point[1] ? ours.point : "",
			 theirs->root + length);
		found = read_name(survey, path);
	}
	fclose(file);
	return found;
}

static void take_mount(struct proc_survey *survey, struct mount *mount)
{
	char *last = strrchr(mount->root, '/'), *id;
	uint64_t key = hash_bytes(0, mount->root, strlen(mount->root));

	if (!last || strcmp(last, "/hostname") != 0 ||
	    id_map_get(&survey->resting, key))
		return;
	id_map_put(&survey->resting, key, WHOLE_LAP);
	if (read_source(survey, mount))
		return;
	/* Only root can read Docker's folder, but its name has the id. */
	*last = '\0';
	id = strrchr(mount->root, '/');
	if (id && strspn(++id, "0123456789abcdef") == DOCKER_ID_LENGTH) {
		id[DOCKER_NAME_LENGTH] = '\0';
		note_name(survey, id);
	}
}

/* The list can be long. Its start tells one mount namespace from another. */
static void search_mounts(struct proc_survey *survey, pid_t pid)
{
	int fd = proc_open(pid, "mountinfo");
	struct mount mount;
	char start[256];
	int count = 0;
	ssize_t size;
	uint64_t key;
	FILE *file;

	if (fd < 0)
		return;
	size = read(fd, start, sizeof(start));
	close(fd);
	if (size <= 0)
		return;
	key = hash_bytes(0, start, size);
	if (id_map_get(&survey->resting, key) >= survey->rounds)
		return;
	file = proc_fopen(pid, "mountinfo");
	if (!file)
		return;
	for (; next_mount(file, &mount); count++)
		if (!strcmp(mount.point, "/etc/hostname"))
			take_mount(survey, &mount);
	fclose(file);
	id_map_put(&survey->resting, key,
		   pid == 1 || count > MANY_MOUNTS ? WHOLE_LAP :
						     survey->rounds);
}

void containers_look(struct proc_survey *survey, pid_t pid)
{
	ino_t uts = host_namespace(pid, "uts");
	uint32_t rest = uts ? id_map_get(&survey->resting, uts) : WHOLE_LAP;

	if (uts && uts == survey->own_uts)
		return;
	/* A name can change, and a new namespace takes the number of an old one. */
	if (rest < survey->rounds) {
		rest = ask_kernel(survey, pid) ? survey->rounds : WHOLE_LAP;
		/* A process that has just ended says nothing of our rights. */
		if (host_namespace(pid, "uts") == uts)
			id_map_put(&survey->resting, uts, rest);
	}
	if (rest == WHOLE_LAP)
		search_mounts(survey, pid);
}
