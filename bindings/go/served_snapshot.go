// SPDX-License-Identifier: MIT

package rawclock

import (
	"math"
	"time"
)

// This file has the snapshots of a served page: those of its polls, and those of
// this moment.

const (
	pollPeriod  = 100 * time.Millisecond
	growthShift = 19 // an estimate of Perf or Ftrace falls behind by 2^-19 at most
)

// copyParts takes the snapshot first, because it is the last part that a poll writes.
func (c *Clock) copyParts() (p page, err error) {
	_, err = c.persist(func() outcome {
		return tryCopy(&p.snapshot, &c.page.snapshot) | tryCopy(&p.sched, &c.page.sched) |
			tryCopy(&p.line, &c.page.line)
	})
	return p, err
}

// awaitSnapshot returns the snapshot of the next poll.
func (c *Clock) awaitSnapshot() (Snapshot, Line, error) {
	// If the publisher has stopped, the end of its lease ends this loop.
	for since := uint64(0); ; time.Sleep(nap) {
		p, err := c.copyParts()
		if err != nil {
			return Snapshot{}, Line{}, err
		}
		now, err := c.await()
		if err != nil {
			return Snapshot{}, Line{}, err
		}
		if now.generation != p.line.generation || now.generation != p.snapshot.generation {
			continue
		}
		if since == 0 {
			since = now.ns
		}
		if p.snapshot.ns[Raw] >= since {
			return p.snapshot.export(), p.line.export(), nil
		}
	}
}

// copyKernel gives the kernel's line, and its clocks at this moment with what the
// page adds to them. The latest snapshot is the page's, if that is on the same line.
func (c *Clock) copyKernel() (now snapshotPart, line Line, latest snapshotPart) {
	p, err := c.copyParts()
	then := &p.snapshot
	now, line = c.kernel.copyAlways()
	now.events, now.eventRaw, now.steps, now.stepRaw = then.events, then.eventRaw, then.steps, then.stepRaw
	now.schedGeneration, now.schedError = then.schedGeneration, Unbounded
	now.flags = snapshotInexact | snapshotNoPerf | snapshotNoFtrace
	if err != nil || p.line.state() != stateLeased || p.line.fold != line.fold() {
		return now, line, now
	}

	// The page knows where the generation began.
	line.Cycles, line.NS, line.Frac = p.line.cycles, p.line.ns, p.line.frac
	if then.generation != p.line.generation || !p.line.lease.holds(now.cycles) {
		return now, line, now
	}
	now.addSched(&p)
	if !now.followsFrom(then, line.Shift) {
		now.flags |= snapshotInexact
	}
	then.generation = now.generation
	return now, line, *then
}

func (now *snapshotPart) addSched(p *page) {
	then := &p.snapshot
	age := now.ns[Raw] - then.ns[Raw]
	for d := Perf; d <= Ftrace; d++ {
		f := &p.sched.folds[d-Perf]
		if p.sched.state() == stateLeased && f.rate != 0 && p.sched.generation == then.schedGeneration {
			now.ns[d] = f.at(now.cycles)
		} else if then.ns[d] != 0 {
			now.ns[d] = then.ns[d] + age
		}
	}
	now.flags = then.flags
	now.schedError, now.partialError = aged(then.schedError, age), aged(then.partialError, age)
}

// aged widens a bound once the next poll is overdue. One of 1 ns is that of the
// kernel's own formula, which does not age.
func aged(bound uint32, age uint64) uint32 {
	late := int64(age) - int64(pollPeriod)
	if late <= 0 || bound <= 1 {
		return bound
	}
	return uint32(math.Min(float64(int64(bound)+late>>growthShift), Unbounded))
}

// followsFrom reports whether the kernel has had no event since the poll then.
func (now *snapshotPart) followsFrom(then *snapshotPart, shift uint32) bool {
	for d := Boottime; d <= TAI; d++ {
		if now.ns[d]-now.ns[Monotonic] != then.ns[d]-then.ns[Monotonic] {
			return false
		}
	}
	var elapsed uint64
	if now.cycles > then.cycles {
		elapsed = now.cycles - then.cycles
	}
	ahead := now.ns[Monotonic] - then.ns[Monotonic] - scale(elapsed, then.monoRate, then.monoFrac)
	dither, unit := elapsed>>shift+2, uint64(1)<<(maxShift-shift)
	return ahead+dither <= 2*dither && now.monoRate-then.monoRate+unit <= 2*unit
}
