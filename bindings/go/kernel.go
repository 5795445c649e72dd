// SPDX-License-Identifier: MIT

package rawclock

import (
	"io/fs"
	"os"
	"runtime"
)

// This file has the reads that need a system call.

// The module states in each copy the length that was asked for. Nobody saves a
// page by reading this odd length, so a copy that states it was made just now.
const askSize = pageSize - 1

// ask gets a private copy of the page from the module, as of this moment.
func (c *Clock) ask() (*page, error) {
	fresh := new(page)
	if (c.echoes || c.ownsFile()) && c.answers(c.file, fresh) {
		return fresh, nil
	}
	if c.closed.Load() {
		return nil, fs.ErrClosed
	}
	// Code that knows nothing of the descriptor may have closed it.
	if file, err := openFile(c.path); err == nil {
		defer file.Close()
		if c.answers(file, fresh) {
			return fresh, nil
		}
	}
	return nil, ErrUnreachable
}

func (c *Clock) ownsFile() bool {
	stat, err := c.file.Stat()
	return err == nil && os.SameFile(stat, c.stat)
}

// answers reports whether file answers as this load of the module does.
func (c *Clock) answers(file *os.File, fresh *page) bool {
	defer runtime.KeepAlive(c)
	_, err := file.ReadAt(fresh.bytes()[:askSize], 0)
	return err == nil && fresh.header.magic == magic && fresh.header.id == c.page.header.id &&
		(!c.echoes || fresh.header.asked == askSize) && fresh.line.mode != modeDisabled
}

// checkCounter makes every read ask the module if this process's counter is not
// the host's, as in a sandbox that is a virtual machine. One disagreement proves
// nothing, because the kernel may just be changing counters.
func (c *Clock) checkCounter() {
	for i := 0; i < 3; i++ {
		before, first := c.try(Raw, true)
		fresh, err := c.ask()
		after, second := c.try(Raw, true)
		if first != done || err != nil || second != done ||
			before.ns <= fresh.snapshot.ns[Raw] && fresh.snapshot.ns[Raw] <= after.ns {
			return
		}
	}
	c.tried = new(page)
}

func (c *Clock) hasClock() bool { return c.kind != kindDisabled && c.kind != kindNoPage }

// readLocal reads the process's own clock. The time stands in for the counter.
func (c *Clock) readLocal(d Domain) (reading, error) {
	if d > TAI {
		return reading{}, ErrUnsupported
	}
	if d == Raw && c.kind == kindDisabled {
		d = Monotonic
	}
	ns, err := localTime(clockIDs[d])
	return reading{cycles: ns, ns: ns}, err
}

var clockIDs = [...]int{Raw: 4, Monotonic: 1, Boottime: 7, Realtime: 0, TAI: 11}
