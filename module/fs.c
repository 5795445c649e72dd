// SPDX-License-Identifier: GPL-2.0-only
/*
 * rawclockfs: the page as a regular file, which gVisor maps where it refuses a
 * device. The file is made at lookup, so no dentry needs pinning.
 */
#include <linux/fs.h>
#include <linux/fs_context.h>
#include <linux/module.h>

#include "internal.h"

#define ROOT_INO 1
#define PAGE_INO 2

static const char page_name[] = "page";

static struct inode *make_inode(struct super_block *sb, unsigned long ino,
				umode_t mode,
				const struct file_operations *fops)
{
	struct inode *inode = new_inode(sb);

	if (!inode)
		return NULL;
	inode->i_ino = ino;
	inode->i_mode = mode;
	inode->i_flags |= S_IMMUTABLE;
	inode->i_fop = fops;
	return inode;
}

static struct dentry *root_lookup(struct inode *dir, struct dentry *dentry,
				  unsigned int flags)
{
	struct inode *inode;

	if (strcmp(dentry->d_name.name, page_name))
		return ERR_PTR(-ENOENT);
	inode = make_inode(dir->i_sb, PAGE_INO, S_IFREG | 0444, &rawclock_fops);
	if (!inode)
		return ERR_PTR(-ENOMEM);
	inode->i_size = rawclock_page->header.file_size;
	return d_splice_alias(inode, dentry);
}

static int root_iterate(struct file *file, struct dir_context *ctx)
{
	if (dir_emit_dots(file, ctx) && ctx->pos == 2 &&
	    dir_emit(ctx, page_name, strlen(page_name), PAGE_INO, DT_REG))
		ctx->pos++;
	return 0;
}

static const struct inode_operations root_iops = {
	.lookup = root_lookup,
};

static const struct file_operations root_fops = {
	.owner = THIS_MODULE,
	.read = generic_read_dir,
	.iterate_shared = root_iterate,
	.llseek = generic_file_llseek,
};

static const struct super_operations super_ops = {
	.statfs = simple_statfs,
};

static int fill_super(struct super_block *sb, struct fs_context *fc)
{
	struct inode *root;

	sb->s_blocksize = PAGE_SIZE;
	sb->s_blocksize_bits = PAGE_SHIFT;
	sb->s_magic = RAWCLOCK_FS_MAGIC;
	sb->s_op = &super_ops;

	root = make_inode(sb, ROOT_INO, S_IFDIR | 0555, &root_fops);
	if (!root)
		return -ENOMEM;
	root->i_op = &root_iops;
	set_nlink(root, 2);
	sb->s_root = d_make_root(root);
	return sb->s_root ? 0 : -ENOMEM;
}

static int stay_read_only(struct fs_context *fc)
{
	fc->sb_flags |= SB_RDONLY;
	return 0;
}

/*
 * SELinux takes "context" before we see it. Without SELinux, ignore it, so that
 * one mount unit serves every host.
 */
static int parse_param(struct fs_context *fc, struct fs_parameter *param)
{
	return strcmp(param->key, "context") ? -ENOPARAM : 0;
}

/* Mounts share no superblock, or they would all need the first one's label. */
static int get_tree(struct fs_context *fc)
{
	stay_read_only(fc);
	return get_tree_nodev(fc, fill_super);
}

static const struct fs_context_operations context_ops = {
	.parse_param = parse_param,
	.get_tree = get_tree,
	.reconfigure = stay_read_only,
};

static int init_fs_context(struct fs_context *fc)
{
	fc->ops = &context_ops;
	return 0;
}

struct file_system_type rawclock_fs_type = {
	.owner = THIS_MODULE,
	.name = "rawclockfs",
	/* A pod with a user namespace of its own gets only idmapped mounts. */
	.fs_flags = FS_ALLOW_IDMAP,
	.init_fs_context = init_fs_context,
	.kill_sb = kill_anon_super,
};
MODULE_ALIAS_FS("rawclockfs");
