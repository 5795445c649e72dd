// SPDX-License-Identifier: GPL-2.0-only
/* File operations shared by /dev/rawclock and rawclockfs. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uio.h>

#include "compat.h"
#include "internal.h"

/* Each hypervisor's page starts with its record, and that with a version. */
#define RECORD_SIZE 32
#define RECORD_TRIES 16

static loff_t file_size(void)
{
	return rawclock_page->header.file_size;
}

/* private_data is the event count that this open file has last seen. */
static void mark_seen(struct file *file, u64 events)
{
	WRITE_ONCE(file->private_data, (void *)(unsigned long)events);
}

static int rawclock_open(struct inode *inode, struct file *file)
{
	if (file->f_mode & FMODE_WRITE)
		return -EPERM;
	/* A read never blocks. Without this, io_uring would wait for poll. */
	file->f_mode |= FMODE_NOWAIT;
	mark_seen(file, READ_ONCE(rawclock_page->snapshot.events));
	return 0;
}

static __poll_t rawclock_poll(struct file *file, poll_table *wait)
{
	poll_wait(file, &rawclock_waiters, wait);
	if (READ_ONCE(rawclock_page->snapshot.events) ==
	    (unsigned long)READ_ONCE(file->private_data))
		return 0;
	return EPOLLIN | EPOLLRDNORM;
}

/* Copy a hypervisor's record. If it keeps changing, give zeros: unusable. */
static void copy_record(void *to, const u32 *record)
{
	int tries;

	for (tries = 0; record && tries < RECORD_TRIES; tries++) {
		u32 version = READ_ONCE(*record);

		/* Pairs with the hypervisor's barrier before its last write. */
		virt_rmb();
		memcpy(to, record, RECORD_SIZE);
		/* Pairs with its barrier after its first write. */
		virt_rmb();
		if (READ_ONCE(*record) == version)
			return;
	}
	memset(to, 0, RECORD_SIZE);
}

/* A block is @size bytes of @data and then zeros. Copy it out from @skip on. */
static size_t copy_block(struct iov_iter *to, const void *data, size_t size,
			 size_t skip)
{
	size_t done = 0;

	if (skip < size) {
		done = copy_to_iter(data + skip, size - skip, to);
		if (done < size - skip)
			return done;
	}
	return done + iov_iter_zero(RAWCLOCK_BLOCK_SIZE - skip - done, to);
}

static size_t read_block(struct file *file, loff_t pos, struct iov_iter *to)
{
	size_t skip = pos % RAWCLOCK_BLOCK_SIZE;
	struct rawclock_page copy;
	u8 record[RECORD_SIZE];
	size_t done;

	if (pos >= RAWCLOCK_BLOCK_SIZE) {
		copy_record(record, rawclock_arch_page(pos - skip));
		return copy_block(to, record, sizeof(record), skip);
	}
	rawclock_copy_now(&copy);
	/* The journal is only in the mapping. */
	copy.header.size = sizeof(copy);
	copy.header.flags |= RAWCLOCK_HEADER_COPY;
	copy.header.asked = iov_iter_count(to);
	done = copy_block(to, &copy, sizeof(copy), skip);
	if (!skip && done)
		mark_seen(file, copy.snapshot.events);
	return done;
}

static ssize_t rawclock_read_iter(struct kiocb *iocb, struct iov_iter *to)
{
	loff_t start = iocb->ki_pos;

	if (start < 0)
		return -EINVAL;
	while (iocb->ki_pos < file_size() && iov_iter_count(to)) {
		size_t done = read_block(iocb->ki_filp, iocb->ki_pos, to);

		if (!done && iocb->ki_pos == start)
			return -EFAULT;
		iocb->ki_pos += done;
		/* The buffer ended or faulted. To go on would mix two copies. */
		if (!done || iocb->ki_pos % RAWCLOCK_BLOCK_SIZE)
			break;
	}
	return iocb->ki_pos - start;
}

static loff_t rawclock_llseek(struct file *file, loff_t offset, int whence)
{
	return fixed_size_llseek(file, offset, whence, file_size());
}

static vm_fault_t rawclock_fault(struct vm_fault *vmf)
{
	const void *page = rawclock_page;

	if (vmf->pgoff >= DIV_ROUND_UP(file_size(), PAGE_SIZE))
		return VM_FAULT_SIGBUS;
	if (vmf->pgoff)
		page = rawclock_arch_page(vmf->pgoff << PAGE_SHIFT);
	return vmf_insert_pfn(vmf->vma, vmf->address,
			      page ? PHYS_PFN(__pa(page)) :
				     page_to_pfn(ZERO_PAGE(0)));
}

static const struct vm_operations_struct rawclock_vm_ops = {
	.fault = rawclock_fault,
};

/*
 * Any length will do, since gVisor maps 2 MiB. The mapping holds the file, and
 * so the module and its page, after close(). Clearing MAYWRITE stops mprotect(),
 * ptrace and /proc/PID/mem, and copy on write.
 */
#ifdef HAVE_MMAP_PREPARE
static int rawclock_mmap_prepare(struct vm_area_desc *desc)
{
	if (vma_desc_test(desc, VMA_WRITE_BIT))
		return -EPERM;
	vma_desc_clear_flags(desc, VMA_MAYWRITE_BIT);
	vma_desc_set_flags(desc, VMA_PFNMAP_BIT, VMA_IO_BIT, VMA_DONTEXPAND_BIT,
			   VMA_DONTDUMP_BIT);
	desc->vm_ops = &rawclock_vm_ops;
	return 0;
}
#else
static int rawclock_mmap(struct file *file, struct vm_area_struct *vma)
{
	if (vma->vm_flags & VM_WRITE)
		return -EPERM;
	vm_flags_clear(vma, VM_MAYWRITE);
	vm_flags_set(vma, VM_PFNMAP | VM_IO | VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_ops = &rawclock_vm_ops;
	return 0;
}
#endif

const struct file_operations rawclock_fops = {
	.owner = THIS_MODULE,
	.open = rawclock_open,
	.read_iter = rawclock_read_iter,
	.llseek = rawclock_llseek,
	.poll = rawclock_poll,
#ifdef HAVE_MMAP_PREPARE
	.mmap_prepare = rawclock_mmap_prepare,
#else
	.mmap = rawclock_mmap,
#endif
};
