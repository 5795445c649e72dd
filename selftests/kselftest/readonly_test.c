// SPDX-License-Identifier: GPL-2.0-only
/*
 * Nobody can write the page, or a hypervisor's page beside it. The tests keep
 * root if they have it. Each write aims at bytes that no reader uses and that
 * are zero already, so that a failing test does a live host no harm.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "lib/harness.h"

#define UNUSED_OFFSET (RAWCLOCK_BLOCK_SIZE - sizeof(long))

static const int map_types[] = { MAP_SHARED, MAP_PRIVATE };
static const long zero;

FIXTURE(page)
{
	int fd;
	size_t size;
	/* Each page of the file, in a shared and in a private mapping. */
	char *pages[2 * RAWCLOCK_X86_FILE_SIZE / RAWCLOCK_BLOCK_SIZE];
	int count;
};

FIXTURE_VARIANT(page)
{
	const char *path;
};

FIXTURE_VARIANT_ADD(page, dev){ RAWCLOCK_DEV_PATH };
FIXTURE_VARIANT_ADD(page, fs){ RAWCLOCK_FS_PATH };

FIXTURE_SETUP(page)
{
	struct rawclock_page_header header;

	require_door(_metadata, variant->path);
	self->fd = open(variant->path, O_RDONLY);
	ASSERT_EQ(sizeof(header), read(self->fd, &header, sizeof(header)));
	self->size = header.file_size;
	ASSERT_GE(RAWCLOCK_X86_FILE_SIZE, self->size);

	for (size_t i = 0; i < ARRAY_SIZE(map_types); i++) {
		char *map = mmap(NULL, self->size, PROT_READ, map_types[i],
				 self->fd, 0);

		ASSERT_NE(MAP_FAILED, map);
		for (size_t at = 0; at < self->size;
		     at += RAWCLOCK_BLOCK_SIZE) {
			/* Fault it in: a missing page would fail any write. */
			ASSERT_EQ(0, *(long *)(map + at + UNUSED_OFFSET));
			self->pages[self->count++] = map + at;
		}
	}
}

FIXTURE_TEARDOWN(page)
{
	close(self->fd);
}

TEST_F(page, open_for_writing_fails)
{
	char again[64];

	snprintf(again, sizeof(again), "/proc/self/fd/%d", self->fd);
	EXPECT_EQ(-1, open(variant->path, O_WRONLY));
	EXPECT_EQ(-1, open(variant->path, O_RDWR));
	EXPECT_EQ(-1, open(variant->path, O_WRONLY | O_APPEND));
	EXPECT_EQ(-1, open(again, O_RDWR));
}

TEST_F(page, descriptor_takes_no_writes)
{
	int ends[2];

	fcntl(self->fd, F_SETFL, O_RDWR);
	EXPECT_EQ(-1, pwrite(self->fd, &zero, sizeof(zero), UNUSED_OFFSET));
	EXPECT_EQ(-1, ftruncate(self->fd, self->size));
	EXPECT_EQ(-1, fallocate(self->fd,
				FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
				UNUSED_OFFSET, sizeof(zero)));

	ASSERT_EQ(0, pipe(ends));
	ASSERT_EQ(sizeof(zero), write(ends[1], &zero, sizeof(zero)));
	ASSERT_EQ(UNUSED_OFFSET, lseek(self->fd, UNUSED_OFFSET, SEEK_SET));
	EXPECT_EQ(-1, splice(ends[0], NULL, self->fd, NULL, sizeof(zero), 0));
}

/* A private one too: its first write would leave a frozen clock behind. */
TEST_F(page, writable_mapping_fails)
{
	for (size_t i = 0; i < ARRAY_SIZE(map_types); i++) {
		EXPECT_EQ(MAP_FAILED, mmap(NULL, self->size, PROT_WRITE,
					   map_types[i], self->fd, 0));
		EXPECT_EQ(MAP_FAILED,
			  mmap(NULL, self->size, PROT_READ | PROT_WRITE,
			       map_types[i], self->fd, 0));
	}
}

TEST_F(page, mprotect_fails)
{
	for (int i = 0; i < self->count; i++) {
		EXPECT_EQ(-1, mprotect(self->pages[i], RAWCLOCK_BLOCK_SIZE,
				       PROT_READ | PROT_WRITE));
		EXPECT_EQ(EACCES, errno);
	}
}

static void exit_with_signal(int signo)
{
	_exit(signo);
}

TEST_F(page, store_faults)
{
	for (int i = 0; i < self->count; i++) {
		pid_t pid = fork();

		if (!pid) {
			signal(SIGSEGV, exit_with_signal);
			*(volatile long *)(self->pages[i] + UNUSED_OFFSET) = 0;
			_exit(0);
		}
		EXPECT_EQ(SIGSEGV, wait_for_child(pid));
	}
}

TEST_F(page, kernel_stores_fail)
{
	int zeros = open("/dev/zero", O_RDONLY);
	int memory = open("/proc/self/mem", O_RDWR);

	ASSERT_LE(0, zeros);
	ASSERT_LE(0, memory);
	for (int i = 0; i < self->count; i++) {
		char *target = self->pages[i] + UNUSED_OFFSET;
		struct iovec from = { (void *)&zero, sizeof(zero) };
		struct iovec to = { target, sizeof(zero) };

		EXPECT_EQ(-1, read(zeros, target, sizeof(zero)));
		EXPECT_EQ(-1,
			  pwrite(memory, &zero, sizeof(zero), (off_t)target));
		EXPECT_EQ(-1, process_vm_writev(getpid(), &from, 1, &to, 1, 0));
		EXPECT_EQ(-1, madvise(self->pages[i], RAWCLOCK_BLOCK_SIZE,
				      MADV_POPULATE_WRITE));
	}
}

TEST_F(page, debugger_cannot_poke)
{
	pid_t pid = fork();
	long control = 0;
	int status;

	if (!pid)
		_exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP));
	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	if (!WIFSTOPPED(status))
		SKIP(return, "ptrace is forbidden");

	EXPECT_EQ(0, ptrace(PTRACE_POKEDATA, pid, &control, NULL));
	for (int i = 0; i < self->count; i++)
		EXPECT_EQ(-1, ptrace(PTRACE_POKEDATA, pid,
				     self->pages[i] + UNUSED_OFFSET, NULL));
	kill(pid, SIGKILL);
	wait_for_child(pid);
}

TEST_HARNESS_MAIN
