// SPDX-License-Identifier: MIT

//go:build linux && (amd64 || arm64)

package rawclock

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"
)

// This file opens a file, decides whether it is a page, and maps it.

// newClock makes a Clock whose page is all zeros, which means "not ready".
func newClock(k kind) (*Clock, error) {
	mapping, err := syscall.Mmap(-1, 0, fileSize, syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return nil, os.NewSyscallError("mmap", err)
	}
	c := &Clock{page: (*page)(unsafe.Pointer(&mapping[0])), mapping: mapping, kind: k}
	c.tried = c.page
	runtime.SetFinalizer(c, func(c *Clock) { _ = syscall.Munmap(c.mapping) })
	return c, nil
}

// remap replaces the first size bytes of the mapping, in one step.
func (c *Clock) remap(size, flags, fd uintptr) error {
	defer runtime.KeepAlive(c)
	_, _, errno := syscall.Syscall6(syscall.SYS_MMAP, uintptr(unsafe.Pointer(c.page)), size,
		syscall.PROT_READ, flags|syscall.MAP_FIXED, fd, 0)
	if errno != 0 {
		return os.NewSyscallError("mmap", errno)
	}
	return nil
}

// blank puts zeros in the page's place, so that a read needs no lock against Close.
func (c *Clock) blank() error {
	return c.remap(fileSize, syscall.MAP_PRIVATE|syscall.MAP_ANON, ^uintptr(0))
}

// openFile neither blocks nor takes a terminal, whatever path turns out to be.
func openFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
}

func attach(path string, allowSaved bool) (*Clock, error) {
	c, err := newClock(kindSaved)
	if err != nil {
		return nil, err
	}
	if c.file, err = openFile(path); err != nil {
		return nil, err
	}
	// Without a path, the only loss is that the page cannot be opened again.
	c.path, _ = filepath.Abs(path)
	if c.stat, err = c.file.Stat(); err == nil {
		err = c.mapPage(path, allowSaved)
	}
	if err != nil {
		_ = c.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return c, nil
}

func (c *Clock) reaches(size int64) bool {
	_, err := c.file.ReadAt(make([]byte, 1), size-1)
	return err == nil
}

// readPage checks the file before it is mapped, because gVisor crashes on a
// mapping that the host refuses.
func (c *Clock) readPage(first *page) error {
	_, err := c.file.ReadAt(first.bytes(), 0)
	switch {
	case err == io.EOF, errors.Is(err, syscall.ESPIPE), errors.Is(err, syscall.EINVAL):
		return ErrNotPage
	case err != nil:
		return errors.Unwrap(err)
	case !c.reaches(blockSize):
		return ErrNotPage
	}
	return first.check()
}

func (c *Clock) mapPage(path string, allowSaved bool) error {
	var first page
	err := c.readPage(&first)
	// A read has no seqcount, and may have met a served page's update.
	for i := 0; err == ErrDamaged && i < 3; i++ {
		err = c.readPage(&first)
	}
	if err != nil {
		return err
	}

	// Where the file ends early, zeros stand in for the hypervisors' pages.
	size := uintptr(blockSize)
	if first.header.fileSize >= fileSize && c.reaches(fileSize) {
		size = fileSize
	}
	if err := c.remap(size, syscall.MAP_SHARED, c.file.Fd()); err != nil {
		return err
	}
	c.echoes = first.header.asked == pageSize

	// Whoever can write a file can also make it look like the module's.
	if c.kind, err = kindOf(&first, c.page), ErrSaved; c.kind != kindSaved {
		err = c.checkOwner(path)
	}
	if err == nil && c.kind == kindModule {
		c.checkCounter()
	}
	if err == nil && c.kind == kindServed {
		err = c.checkServed(allowSaved)
	}
	if err != nil && allowSaved {
		c.kind, c.kernel, err = kindSaved, nil, nil
	}
	return err
}

func kindOf(first, mapped *page) kind {
	ready := first.line.state() == stateReady || first.sched.state() == stateReady ||
		first.snapshot.state() == stateReady
	switch {
	case first.header.flags&headerServed != 0 && !ready:
		return kindServed
	// Only the module shows this flag to a read and hides it from a mapping.
	case first.header.flags&headerCopy == 0 || mapped.header.flags&headerCopy != 0:
		return kindSaved
	case first.line.mode == modeDisabled:
		return kindDisabled
	}
	return kindModule
}
