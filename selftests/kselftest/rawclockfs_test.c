// SPDX-License-Identifier: GPL-2.0-only
/* rawclockfs holds one regular file, and not even root can change that. */
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include "lib/harness.h"

#define PAGE RAWCLOCK_FS_PATH
#define OTHER RAWCLOCK_FS_DIR "/other"

/* OPEN_TREE_CLONE and MOUNT_ATTR_IDMAP, whose header clashes with <sys/mount.h>. */
#define CLONE_TREE 1
#define IDMAP_ATTR 0x100000

FIXTURE(fs)
{
	struct stat before;
};

FIXTURE_SETUP(fs)
{
	require_door(_metadata, PAGE);
	/* Whether or not this is refused, what follows must be. */
	mount(NULL, RAWCLOCK_FS_DIR, NULL, MS_REMOUNT, NULL);
	ASSERT_EQ(0, stat(PAGE, &self->before));
}

FIXTURE_TEARDOWN(fs)
{
	struct stat after;

	EXPECT_EQ(0, stat(PAGE, &after));
	EXPECT_EQ(self->before.st_mode, after.st_mode);
	EXPECT_EQ(self->before.st_size, after.st_size);
	EXPECT_EQ(self->before.st_uid, after.st_uid);
	EXPECT_EQ(self->before.st_nlink, after.st_nlink);
	EXPECT_EQ(-1, access(OTHER, F_OK));
}

static int is_not_dots(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

TEST_F(fs, holds_one_regular_file)
{
	struct dirent **entries;
	struct rawclock *clock;

	ASSERT_EQ(1, scandir(RAWCLOCK_FS_DIR, &entries, is_not_dots, NULL));
	EXPECT_STREQ("page", entries[0]->d_name);
	EXPECT_EQ(S_IFREG | 0444, self->before.st_mode);

	clock = open_clock(PAGE);
	ASSERT_NE(NULL, clock);
	EXPECT_EQ(live_page(clock)->header.file_size, self->before.st_size);
	rawclock_close(clock);
}

TEST_F(fs, is_the_default_and_shows_the_devices_page)
{
	struct rawclock *by_default, *by_device;
	struct rawclock_info fs, device;

	unsetenv("RAWCLOCK_PATH");
	by_default = open_clock(NULL);
	ASSERT_NE(NULL, by_default);
	by_device = open_clock(RAWCLOCK_DEV_PATH);
	ASSERT_NE(NULL, by_device);
	ASSERT_EQ(0, rawclock_info(by_default, &fs));
	ASSERT_EQ(0, rawclock_info(by_device, &device));
	EXPECT_STREQ(PAGE, fs.path);
	EXPECT_EQ(0, memcmp(fs.id, device.id, sizeof(fs.id)));
	rawclock_close(by_default);
	rawclock_close(by_device);
}

TEST_F(fs, cannot_be_truncated)
{
	EXPECT_EQ(-1, truncate(PAGE, 0));
	EXPECT_EQ(-1, truncate(PAGE, 1 << 20));
	EXPECT_EQ(-1, open(PAGE, O_RDONLY | O_TRUNC));
}

TEST_F(fs, attributes_cannot_change)
{
	EXPECT_EQ(-1, chmod(PAGE, 0666));
	EXPECT_EQ(-1, chmod(RAWCLOCK_FS_DIR, 0777));
	EXPECT_EQ(-1, chown(PAGE, 1, 1));
	EXPECT_EQ(-1, utimensat(AT_FDCWD, PAGE, NULL, 0));
	EXPECT_EQ(-1, setxattr(PAGE, "user.test", "1", 1, 0));
}

TEST_F(fs, cannot_be_renamed_linked_or_removed)
{
	EXPECT_EQ(-1, rename(PAGE, OTHER));
	EXPECT_EQ(-1, link(PAGE, OTHER));
	EXPECT_EQ(-1, unlink(PAGE));
}

TEST_F(fs, takes_no_new_files)
{
	EXPECT_EQ(-1, creat(OTHER, 0644));
	EXPECT_EQ(-1, mkdir(OTHER, 0755));
	EXPECT_EQ(-1, mkfifo(OTHER, 0644));
	EXPECT_EQ(-1, symlink("page", OTHER));
	EXPECT_EQ(-1, open(RAWCLOCK_FS_DIR, O_TMPFILE | O_WRONLY, 0644));
}

/* A user namespace in which root is the host's user 1000; -1 if there can be none. */
static int open_user_namespace(void)
{
	char path[64];
	int status, fd = -1;
	pid_t child = fork();

	if (!child)
		_exit(unshare(CLONE_NEWUSER) || raise(SIGSTOP));
	if (waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status))
		return -1;
	snprintf(path, sizeof(path), "/proc/%d/uid_map", child);
	write_text(path, "0 1000 1");
	snprintf(path, sizeof(path), "/proc/%d/gid_map", child);
	write_text(path, "0 1000 1");
	snprintf(path, sizeof(path), "/proc/%d/ns/user", child);
	fd = open(path, O_RDONLY);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return fd;
}

/* A pod with a user namespace of its own gets each volume in this way. */
TEST_F(fs, can_be_idmapped)
{
	/* struct mount_attr, which older C libraries lack: set, clear, propagation, fd. */
	uint64_t attr[4] = { IDMAP_ATTR };
	struct rawclock *clock;
	struct stat status;
	char path[64];
	int users, tree;

	tree = (int)syscall(SYS_open_tree, AT_FDCWD, RAWCLOCK_FS_DIR,
			    CLONE_TREE);
	if (tree < 0 && errno == EPERM)
		SKIP(return, "making a mount needs root");
	users = open_user_namespace();
	if (users < 0)
		SKIP(return, "this kernel allows no user namespace");
	attr[3] = users;
	ASSERT_EQ(0, syscall(SYS_mount_setattr, tree, "", AT_EMPTY_PATH, attr,
			     sizeof(attr)));
	ASSERT_EQ(0, fstatat(tree, "page", &status, 0));
	EXPECT_EQ(1000, status.st_uid);
	EXPECT_EQ(-1, openat(tree, "page", O_WRONLY));

	snprintf(path, sizeof(path), "/proc/self/fd/%d/page", tree);
	clock = open_clock(path);
	ASSERT_NE(NULL, clock);
	EXPECT_TRUE(now_is_bracketed(clock, CLOCK_MONOTONIC_RAW, 100));
	rawclock_close(clock);
	close(tree);
}

TEST_HARNESS_MAIN
