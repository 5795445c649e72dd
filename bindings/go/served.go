// SPDX-License-Identifier: MIT

package rawclock

import (
	"runtime"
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

// checkServed refuses a dead page. The lease alone is no proof of life, because
// after a reboot the counter may pass through the lease of an old file. Such a
// file has the wrong time of day. So may a sandbox, which therefore waits to see
// the publisher at work.
func (c *Clock) checkServed() error {
	seq := atomic.LoadUint32(&c.page.snapshot.seq)
	ns, err := c.Time(Realtime)
	if err != nil || time.Since(time.Unix(0, int64(ns))).Abs() <= maxWallDistance {
		return err
	}
	for naps := 0; err == nil && atomic.LoadUint32(&c.page.snapshot.seq) == seq; {
		err = c.awaitPublisher(&naps)
	}
	return err
}
