// SPDX-License-Identifier: MIT

package rawclock

import (
	"encoding/hex"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// A served page is an ordinary file, which stays when its publisher has gone.
// This file decides whether such a page is alive, and how long to wait for it.

const (
	nap     = 2 * time.Millisecond
	maxNaps = 125

	// Far more than a live page is ever off, and far less than a reboot takes.
	maxWallDistance = 2 * time.Second
)

// awaitPublisher sleeps a little and counts that in naps, or says why there is no
// point in it. It counts naps and not time, of which a paused machine may lose any.
func (c *Clock) awaitPublisher(naps *int) error {
	defer runtime.KeepAlive(c)
	seq := atomic.LoadUint32(&c.page.line.seq)
	switch {
	case c.page.line.state() != stateLeased:
		return ErrNoTime
	// If the publisher is dead, only the first failing read is slow.
	case c.gaveUp.Load() == seq+1:
		return ErrExpired
	case *naps == maxNaps:
		c.gaveUp.Store(seq + 1)
		return ErrExpired
	}
	*naps++
	time.Sleep(nap)
	return nil
}

// serves reports whether the page has the Perf or the Ftrace clock.
func (c *Clock) serves(d Domain) bool {
	defer runtime.KeepAlive(c)
	sched := &c.page.sched
	return sched.state() == stateLeased && atomic.LoadUint64(&sched.folds[d-Perf].rate) != 0
}

// isOnKernelLine reports whether the page's snapshot lies on the kernel's line, and
// gives the kernel's counter. The publisher writes the snapshot last, so a part that
// does not change around this call is on that line too.
func (c *Clock) isOnKernelLine(ordered bool) (cycles uint64, o outcome) {
	defer runtime.KeepAlive(c)
	snap, tail := &c.page.snapshot, c.kernel.raw.tail
	begin := atomic.LoadUint32(&snap.seq)
	mult, shift := atomic.LoadUint32(&tail.mult), atomic.LoadUint32(&tail.shift)
	now, o := c.kernel.try(Raw, ordered)
	below := generationOf(atomic.LoadUint64(&snap.cycles), atomic.LoadUint64(&snap.ns[Raw]), 0, mult, shift)
	// The two numbers differ by the fraction of a nanosecond that the snapshot lacks.
	if o == done && (now.generation-below)>>(shift&63) != 0 {
		o = unusable
	}
	if atomic.LoadUint32(&snap.seq) != begin&^1 {
		o = again
	}
	return now.cycles, o
}

// isFromThisKernel looks for one of three proofs, each of which outlasts some events.
func (c *Clock) isFromThisKernel() bool {
	defer runtime.KeepAlive(c)
	if _, o := c.isOnKernelLine(true); o == done {
		return true
	}
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	ns := &c.page.snapshot.ns
	return strings.ReplaceAll(string(id), "-", "") == hex.EncodeToString(c.page.header.id[:])+"\n" ||
		atomic.LoadUint64(&ns[Realtime])-atomic.LoadUint64(&ns[Monotonic]) == c.kernel.wallOffset()
}

// isAbandoned reports whether a page that gives us the time would give a sandbox none.
func (c *Clock) isAbandoned() bool {
	if c.kernel == nil {
		return false
	}
	_, o := c.try(Raw, true)
	return o == unusable
}

// await waits until the page itself gives the raw time.
func (c *Clock) await() (r reading, err error) {
	_, err = c.persist(func() (o outcome) {
		r, o = c.try(Raw, true)
		return o
	})
	return r, err
}

// findKernel is a variable so that tests can stand in a sandbox.
var findKernel = findVDSO

// checkServed decides whether the page is this kernel's, or a sandbox's host's, or dead.
func (c *Clock) checkServed(allowSaved bool) (err error) {
	if c.kernel = findKernel(); c.kernel == nil {
		return c.checkInSandbox()
	}
	// The page may be in an update, or its publisher may be about to poll.
	for naps := 0; !c.isFromThisKernel(); {
		if err := c.awaitPublisher(&naps); err != nil {
			return err
		}
	}
	// Who asks for a saved page wants the file's content, and not the kernel's.
	if allowSaved {
		_, err = c.await()
	}
	return err
}

// checkInSandbox refuses a dead page. The lease alone is no proof of life, because
// after a reboot the counter may pass through the lease of an old file. Such a
// file has the wrong time of day. So may a sandbox, which therefore waits to see
// the publisher at work.
func (c *Clock) checkInSandbox() error {
	defer runtime.KeepAlive(c)
	snap := &c.page.snapshot
	seq := atomic.LoadUint32(&snap.seq)
	now, err := c.await()
	wall := atomic.LoadUint64(&snap.ns[Realtime]) + now.ns - atomic.LoadUint64(&snap.ns[Raw])
	if err != nil || time.Since(time.Unix(0, int64(wall))).Abs() <= maxWallDistance {
		return err
	}
	for naps := 0; err == nil && atomic.LoadUint32(&snap.seq) == seq; {
		err = c.awaitPublisher(&naps)
	}
	return err
}
