// SPDX-License-Identifier: MIT

//go:build linux && (amd64 || arm64)

package rawclock

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"
)

// This file has what the package asks of Linux, apart from mapping the page.

const (
	overflowUID       = 65534      // a user namespace shows this for every unmapped user
	hostUserNamespace = 0xeffffffd // its inode number
	readOnlyMount     = 1          // ST_RDONLY
)

// checkOwner refuses a page that another ordinary user could write or replace,
// unless a read-only mount vouches for it.
func (c *Clock) checkOwner(path string) error {
	folder, _ := filepath.Split(path)
	stat, err := os.Stat(folder + ".")
	if !c.stat.Mode().IsRegular() ||
		err == nil && c.stat.Mode()&0o022 == 0 && isTrusted(c.stat, path) && isTrusted(stat, path) ||
		c.isReadOnly() {
		return nil
	}
	return ErrOwner
}

func (c *Clock) isReadOnly() bool {
	var mount syscall.Statfs_t
	if err := syscall.Fstatfs(int(c.file.Fd()), &mount); err != nil || mount.Flags != 0 {
		return mount.Flags&readOnlyMount != 0
	}
	// Linux always sets some flag. gVisor sets none, but gives each mount a device.
	number := c.stat.Sys().(*syscall.Stat_t).Dev
	device := fmt.Sprintf("%d:%d", number>>8&0xfff, number&0xff|number>>20<<8)
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	for _, line := range strings.Split(string(mounts), "\n") {
		if fields := strings.Fields(line); len(fields) > 5 && fields[2] == device {
			return strings.HasPrefix(fields[5], "ro")
		}
	}
	return false
}

// Only root can have made the standard folder, so there it may be unmapped.
func isTrusted(file os.FileInfo, path string) bool {
	owner := file.Sys().(*syscall.Stat_t).Uid
	if owner == 0 || int(owner) == os.Geteuid() {
		return true
	}
	var users syscall.Stat_t
	return owner == overflowUID && path == FSPath &&
		(syscall.Stat("/proc/self/ns/user", &users) != nil || users.Ino != hostUserNamespace)
}

// localTime is clock_gettime(2), which Go offers for none of these clocks.
func localTime(id int) (uint64, error) {
	var now syscall.Timespec
	_, _, errno := syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(id), uintptr(unsafe.Pointer(&now)), 0)
	if errno != 0 {
		return 0, os.NewSyscallError("clock_gettime", errno)
	}
	return uint64(now.Nano()), nil
}

// copySafely has the kernel copy memory, which may not be there, through a pipe.
func copySafely(to []byte, from uintptr) bool {
	var ends [2]int
	if syscall.Pipe2(ends[:], syscall.O_CLOEXEC) != nil {
		return false
	}
	defer syscall.Close(ends[0])
	defer syscall.Close(ends[1])
	if n, _, _ := syscall.Syscall(syscall.SYS_WRITE, uintptr(ends[1]), from, uintptr(len(to))); int(n) != len(to) {
		return false
	}
	n, _ := syscall.Read(ends[0], to)
	return n == len(to)
}
