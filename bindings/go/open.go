// SPDX-License-Identifier: MIT

package rawclock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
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
	kernel  *vdso // for a served page of this very kernel, the kernel's data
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
	if !missing && !errors.Is(err, ErrExpired) && !errors.Is(err, ErrNoTime) && (err != nil || !c.isAbandoned()) {
		return c, err
	}
	device, devErr := attach(DevPath, o.Saved)
	switch {
	case missing && errors.Is(devErr, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; run 'modprobe rawclock' or 'rawclock serve' on the host, and bind /run/rawclock into a container", err)
	case !missing && devErr != nil:
		return c, err
	case c != nil:
		_ = c.Close()
	}
	return device, devErr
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
	err := c.blank()
	if closeErr := c.file.Close(); err == nil {
		err = closeErr
	}
	return err
}
