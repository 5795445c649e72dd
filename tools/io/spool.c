// SPDX-License-Identifier: MIT
/*
 * Each piece is stored after its size. Its handle has the number of its extent in
 * the upper half, and its offset in the lower. The file is read through a cache and
 * not mapped, since mapped pages would count as the memory of this process.
 */
#include <errno.h>
#include <unistd.h>

#include "common/array.h"
#include "spool.h"
#include "temp.h"

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define TAIL_MAX 256 /* so that short inputs reach the file */
#else
#define TAIL_MAX (256 << 10)
#endif

/* A small job needs no file. */
#define IN_MEMORY_MAX (32 * (size_t)TAIL_MAX)

/* An input has several runs of events in order, and each needs a block. */
#define BLOCKS_MIN 8
#define BLOCKS_USUAL 32
#define BLOCK_MIN 2048
#define BLOCK_MAX 32768

/* Whole pieces, which are at @data, or if that is NULL at @offset in the file. */
struct spool_extent {
	char *data;
	uint64_t offset;
	size_t size;
};

/* The bytes whose handles go from @start up to @end. */
struct spool_block {
	uint64_t start;
	uint64_t end;
	char *data;
};

static int fail(const struct spool *spool)
{
	return report_error(
		spool->report,
		"cannot keep the events in a temporary file in %s: %s; set TMPDIR to a directory with room",
		temp_directory(), strerror(errno));
}

/* Find room for @extent. Returns the file's descriptor, or -1 and errno. */
static int place(struct spool_file *file, struct spool_extent *extent)
{
	int fd = 0;

	pthread_mutex_lock(&file->lock);
	if (file->in_memory + extent->size <= IN_MEMORY_MAX)
		extent->data = malloc(extent->size);
	if (extent->data) {
		file->in_memory += extent->size;
	} else {
		if (file->fd < 0)
			file->fd = temp_open();
		fd = file->fd;
		extent->offset = file->size;
		file->size += extent->size;
	}
	pthread_mutex_unlock(&file->lock);
	return fd;
}

static int flush(struct spool *spool)
{
	struct spool_extent extent = { .size = spool->tail.length };
	int fd = place(spool->file, &extent);

	spool->tail.length = 0;
	if (extent.data)
		memcpy(extent.data, spool->tail.data, extent.size);
	else if (fd < 0 || temp_write(fd, spool->tail.data, extent.size,
				      (off_t)extent.offset))
		return fail(spool);
	if (!ARRAY_APPEND(spool->extents, spool->extent_count, extent))
		return 0;
	free(extent.data);
	return report_no_memory(spool->report);
}

void spool_begin(struct spool *spool, uint64_t *handle)
{
	*handle = (uint64_t)spool->extent_count << 32 | spool->tail.length;
	buffer_add(&spool->tail, &(uint32_t){ 0 }, sizeof(uint32_t));
}

int spool_end(struct spool *spool, uint64_t handle)
{
	uint32_t size = spool->tail.length - (uint32_t)handle - sizeof(size);

	if (spool->tail.failed)
		return report_no_memory(spool->report);
	memcpy(spool->tail.data + (uint32_t)handle, &size, sizeof(size));
	return spool->tail.length > TAIL_MAX ? flush(spool) : 0;
}

/* A block to read into: a new one, or else the one that was read longest ago. */
static struct spool_block *take_block(struct spool *spool, size_t size)
{
	size_t most = spool->cache_size / size;
	size_t i = spool->loads++ % (most < BLOCKS_MIN ? BLOCKS_MIN : most);
	struct spool_block fresh = {};

	if (i < spool->block_count) {
		id_map_put(&spool->block_index, spool->blocks[i].start, 0);
		return &spool->blocks[i];
	}
	fresh.data = malloc(size);
	if (fresh.data &&
	    !ARRAY_APPEND(spool->blocks, spool->block_count, fresh))
		return &spool->blocks[i];
	free(fresh.data);
	return NULL;
}

/* The block that holds the byte with this @handle, or NULL. */
static const struct spool_block *load(struct spool *spool, uint64_t handle)
{
	const struct spool_extent *extent = &spool->extents[handle >> 32];
	size_t size = BLOCK_MAX, number, left;
	struct spool_block *block;

	while (size > BLOCK_MIN && size * BLOCKS_USUAL > spool->cache_size)
		size /= 2;
	handle &= ~(size - 1);
	number = id_map_get(&spool->block_index, handle);
	if (number)
		return &spool->blocks[number - 1];

	block = take_block(spool, size);
	if (!block || id_map_put(&spool->block_index, handle,
				 block - spool->blocks + 1)) {
		report_no_memory(spool->report);
		return NULL;
	}
	left = extent->size - (uint32_t)handle;
	size = left < size ? left : size;
	block->start = handle;
	block->end = handle + size;
	errno = EIO;
	if (pread(spool->file->fd, block->data, size,
		  (off_t)(extent->offset + (uint32_t)handle)) == (ssize_t)size)
		return block;
	fail(spool);
	return NULL;
}

/* Returns @size bytes of the file, which must not be 0, or NULL. */
static const char *read_bytes(struct spool *spool, uint64_t handle, size_t size)
{
	uint64_t end = handle + size;

	spool->piece.length = 0;
	while (handle < end) {
		const struct spool_block *block = spool->latest;
		const char *data;
		size_t some;

		if (!block || handle < block->start || handle >= block->end)
			block = load(spool, handle);
		spool->latest = block;
		if (!block)
			return NULL;
		data = block->data + (handle - block->start);
		some = (end < block->end ? end : block->end) - handle;
		if (some == size)
			return data;
		buffer_add(&spool->piece, data, some);
		handle += some;
	}
	if (!spool->piece.failed)
		return spool->piece.data;
	report_no_memory(spool->report);
	return NULL;
}

struct slice spool_get(struct spool *spool, uint64_t handle)
{
	const char *data, *memory = handle >> 32 < spool->extent_count ?
					    spool->extents[handle >> 32].data :
					    spool->tail.data;
	uint32_t size;

	data = memory ? memory + (uint32_t)handle :
			read_bytes(spool, handle, sizeof(size));
	if (!data)
		return (struct slice){};
	memcpy(&size, data, sizeof(size));
	if (memory || !size)
		data += sizeof(size);
	else
		data = read_bytes(spool, handle + sizeof(size), size);
	return (struct slice){ data, data ? data + size : NULL };
}

int spool_rest(struct spool *spool)
{
	int status = spool->tail.length ? flush(spool) : 0;

	while (spool->block_count)
		free(spool->blocks[--spool->block_count].data);
	spool->latest = NULL;
	spool->loads = 0;
	id_map_free(&spool->block_index);
	buffer_free(&spool->tail);
	buffer_free(&spool->piece);
	return status;
}

void spool_free(struct spool *spool)
{
	spool->tail.length = 0;
	spool_rest(spool);
	for (size_t i = 0; i < spool->extent_count; i++)
		free(spool->extents[i].data);
	free(spool->extents);
	free(spool->blocks);
}

void spool_file_close(struct spool_file *file)
{
	if (file->fd >= 0)
		close(file->fd);
}
