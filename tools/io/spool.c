// SPDX-License-Identifier: MIT
/*
 * Each piece is stored after its size, and its handle is its offset. The file is
 * read through a small cache and not mapped, since mapped pages would count as
 * the memory of this process.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "spool.h"
#include "temp.h"

#define TAIL_MAX (4 << 20)
#define BLOCK_SIZE 16384
#define CACHE_BLOCKS 512

/* The bytes of the file from @start up to @end. */
struct spool_block {
	uint64_t start;
	uint64_t end;
	char data[BLOCK_SIZE];
};

static int fail(const struct spool *spool)
{
	return report_error(
		spool->report,
		"cannot keep the events in a temporary file in %s: %s; set TMPDIR to a directory with room",
		temp_directory(), strerror(errno));
}

static int open_file(struct spool *spool)
{
	spool->fd = temp_open();
	if (spool->fd < 0)
		return fail(spool);
	spool->cache = calloc(CACHE_BLOCKS, sizeof(*spool->cache));
	if (spool->cache)
		return 0;
	close(spool->fd);
	return report_no_memory(spool->report);
}

static int flush(struct spool *spool)
{
	if (!spool->cache && open_file(spool))
		return -1;
	for (size_t done = 0; done < spool->tail.length;) {
		ssize_t wrote = write(spool->fd, spool->tail.data + done,
				      spool->tail.length - done);

		if (wrote < 0)
			return fail(spool);
		done += wrote;
	}
	spool->flushed += spool->tail.length;
	spool->tail.length = 0;
	return 0;
}

int spool_put(struct spool *spool, const struct buffer *piece, uint64_t *handle)
{
	uint32_t size = piece->length;

	if (spool->tail.length > TAIL_MAX && flush(spool))
		return -1;
	*handle = spool->flushed + spool->tail.length;
	buffer_add(&spool->tail, &size, sizeof(size));
	buffer_add(&spool->tail, piece->data, size);
	if (piece->failed || spool->tail.failed)
		return report_no_memory(spool->report);
	return 0;
}

/* The block that holds the byte at @offset, or NULL. */
static const struct spool_block *load(struct spool *spool, uint64_t offset)
{
	struct spool_block *block =
		&spool->cache[offset / BLOCK_SIZE % CACHE_BLOCKS];
	ssize_t got;

	if (offset >= block->start && offset < block->end)
		return block;
	block->start = offset - offset % BLOCK_SIZE;
	errno = EIO;
	got = pread(spool->fd, block->data, BLOCK_SIZE, (off_t)block->start);
	block->end = block->start + (got > 0 ? got : 0);
	if (offset < block->end)
		return block;
	fail(spool);
	return NULL;
}

/* Returns @size bytes of the file, which must not be 0, or NULL. */
static const char *read_bytes(struct spool *spool, uint64_t offset, size_t size)
{
	uint64_t end = offset + size;

	spool->piece.length = 0;
	while (offset < end) {
		const struct spool_block *block = load(spool, offset);
		const char *data;
		size_t some;

		if (!block)
			return NULL;
		data = block->data + (offset - block->start);
		some = (end < block->end ? end : block->end) - offset;
		if (some == size)
			return data;
		buffer_add(&spool->piece, data, some);
		offset += some;
	}
	if (!spool->piece.failed)
		return spool->piece.data;
	report_no_memory(spool->report);
	return NULL;
}

const char *spool_get(struct spool *spool, uint64_t handle)
{
	const char *data;
	uint32_t size;

	if (handle >= spool->flushed)
		return spool->tail.data + (handle - spool->flushed) +
		       sizeof(size);
	data = read_bytes(spool, handle, sizeof(size));
	if (!data)
		return NULL;
	memcpy(&size, data, sizeof(size));
	return size ? read_bytes(spool, handle + sizeof(size), size) : "";
}

void spool_free(struct spool *spool)
{
	if (spool->cache)
		close(spool->fd);
	free(spool->cache);
	buffer_free(&spool->tail);
	buffer_free(&spool->piece);
}
