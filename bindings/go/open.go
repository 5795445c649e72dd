// SPDX-License-Identifier: MIT

package rawclock

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// The standard paths of the page.
const (
	FSPath  = "/run/rawclock/page"
	DevPath = "/dev/rawclock"
)

// Options say which page to open. The zero value is what Open uses.
type Options struct {
	// Path names the page. If it is empty, $RAWCLOCK_PATH does, unless the
	// program is setuid or setgid. Otherwise FSPath is tried, and then DevPath.
	Path string
	// Fallback uses the process's own CLOCK_MONOTONIC_RAW if no page exists.
	// In a sandbox, that is not the host's.
	Fallback bool
	// Saved accepts a saved copy of a page, whose line may no longer be the
	// kernel's.
	Saved bool
}

type kind int

const (
	kindModule kind = iota
	kindServed
	kindSaved
	kindDisabled
	kindNoPage
)

// A Clock is an open page. Any number of goroutines may use it at once.
type Clock struct {
	// A finalizer unmaps the page, so keep the Clock alive while reading it.
	page    *page
	mapping []byte
	tried   *page // what the reads of the counter use: page, or a blank one
	kind    kind
	file    *os.File
	stat    fs.FileInfo
	path    string        // absolute, to open the page again
	echoes  bool          // a copy states the length that was asked for
	gaveUp  atomic.Uint32 // 1 + the line's seqcount when a wait for a renewal failed
	closed  atomic.Bool
}

// Open opens the host's page, at $RAWCLOCK_PATH or one of the standard paths.
func Open() (*Clock, error) { return Options{}.Open() }

// Open opens the page that the options name.
func (o Options) Open() (*Clock, error) {
	if o.Path == "" && os.Getuid() == os.Geteuid() && os.Getgid() == os.Getegid() {
		o.Path = os.Getenv("RAWCLOCK_PATH")
	}
	c, err := o.find()
	if o.Fallback && errors.Is(err, fs.ErrNotExist) {
		return newClock(kindNoPage)
	}
	return c, err
}

func (o Options) find() (*Clock, error) {
	if o.Path != "" {
		return attach(o.Path, o.Saved)
	}
	c, err := attach(FSPath, o.Saved)
	missing := errors.Is(err, fs.ErrNotExist)
	// The module may have been loaded after "rawclock serve" has ended.
	if !missing && !errors.Is(err, ErrExpired) && !errors.Is(err, ErrNoTime) {
		return c, err
	}
	c, devErr := attach(DevPath, o.Saved)
	switch {
	case missing && errors.Is(devErr, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; run 'modprobe rawclock' or 'rawclock serve' on the host, and bind /run/rawclock into a container", err)
	case missing || devErr == nil:
		return c, devErr
	}
	return nil, err
}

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

// Close releases the page. Reads that come later, or that race with it, fail
// with fs.ErrClosed.
func (c *Clock) Close() error {
	if c.closed.Swap(true) {
		return fs.ErrClosed
	}
	if c.file == nil {
		return nil
	}
	// Zeros take the page's place, so that a read needs no lock.
	err := c.remap(fileSize, syscall.MAP_PRIVATE|syscall.MAP_ANON, ^uintptr(0))
	if closeErr := c.file.Close(); err == nil {
		err = closeErr
	}
	return err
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
		err = c.mapPage(allowSaved)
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

func (c *Clock) mapPage(allowSaved bool) error {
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

	switch c.kind = kindOf(&first, c.page); c.kind {
	case kindModule:
		c.checkCounter()
	case kindServed:
		err = c.checkServed()
	case kindSaved:
		err = ErrSaved
	}
	if err != nil && allowSaved {
		c.kind, err = kindSaved, nil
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
