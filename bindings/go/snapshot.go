// SPDX-License-Identifier: MIT

package rawclock

import (
	"io/fs"
	"math"
	"time"
)

// Unbounded stands for the error of a clock that has no error bound.
const Unbounded = math.MaxUint32

// A Snapshot is every clock at one counter value.
type Snapshot struct {
	Generation uint64             // the generation of Cycles
	Cycles     uint64             // the counter value
	NS         [Ftrace + 1]uint64 // the clocks, indexed by Domain

	// The slope of Raw, and of the other POSIX clocks, in 2^-32 ns a cycle.
	RawRate, MonoRate uint64
	// The count of new generations, steps and changes of frequency, and the raw
	// time of the latest.
	Events, EventRaw uint64
	// The same for new generations and steps alone.
	Steps, StepRaw uint64

	// Perf and Ftrace do not step back while SchedGeneration stays the same.
	SchedGeneration uint64
	// The error bound in nanoseconds of those of the two that are present, or
	// Unbounded.
	SchedError uint32
	// A served page may lack either clock. Its value is then 0.
	NoPerf, NoFtrace bool
	// The module has faulted, and has read the clocks one after another.
	Inexact bool
}

func (p *snapshotPart) export() Snapshot {
	s := Snapshot{
		Generation: p.generation, Cycles: p.cycles, NS: p.ns,
		RawRate: p.rawRate, MonoRate: p.monoRate,
		Events: p.events, EventRaw: p.eventRaw, Steps: p.steps, StepRaw: p.stepRaw,
		SchedGeneration: p.schedGeneration, SchedError: p.schedError,
		NoPerf: p.flags&snapshotNoPerf != 0, NoFtrace: p.flags&snapshotNoFtrace != 0,
		Inexact: p.flags&snapshotInexact != 0,
	}
	if s.NoPerf != s.NoFtrace {
		s.SchedError = p.partialError
	}
	return s
}

// checkSnapshots says why there can be no snapshot at all.
func (c *Clock) checkSnapshots() error {
	switch {
	case c.closed.Load():
		return fs.ErrClosed
	case !c.hasClock():
		return ErrUnsupported
	}
	return nil
}

func (c *Clock) copySnapshot() (part snapshotPart, err error) {
	fresh, err := c.copyPart(func() outcome { return tryCopy(&part, &c.page.snapshot) })
	if fresh != nil {
		part = fresh.snapshot
	}
	return part, err
}

// LatestSnapshot copies the snapshot of the latest timekeeping update, with no
// system call. On an idle machine it may be minutes old. It fails with
// ErrUnsupported if the module is disabled or there is no page.
func (c *Clock) LatestSnapshot() (Snapshot, error) {
	if err := c.checkSnapshots(); err != nil {
		return Snapshot{}, err
	}
	part, err := c.copySnapshot()
	switch {
	case err != nil:
		return Snapshot{}, err
	case part.mode == modeDisabled:
		return Snapshot{}, ErrUnsupported
	// A module that has faulted publishes no more snapshots.
	case part.flags&snapshotInexact != 0:
		s, _, err := c.FreshSnapshot()
		return s, err
	}
	return part.export(), nil
}

// FreshSnapshot takes a snapshot now, and returns it with the line of its
// generation. It fails as LatestSnapshot does, and with ErrSaved on a saved page.
func (c *Clock) FreshSnapshot() (Snapshot, Line, error) {
	if err := c.checkSnapshots(); err != nil {
		return Snapshot{}, Line{}, err
	}
	switch c.kind {
	case kindSaved:
		return Snapshot{}, Line{}, ErrSaved
	case kindServed:
		return c.extendSnapshot()
	}
	fresh, err := c.ask()
	if err != nil {
		return Snapshot{}, Line{}, err
	}
	return fresh.snapshot.export(), fresh.line.export(), nil
}

// extendSnapshot moves a served page's snapshot on to the present.
func (c *Clock) extendSnapshot() (Snapshot, Line, error) {
	// If the publisher has stopped, the end of its lease ends this loop.
	for ; ; time.Sleep(nap) {
		part, err := c.copySnapshot()
		if err != nil {
			return Snapshot{}, Line{}, err
		}
		line, err := c.Line()
		if err != nil {
			return Snapshot{}, Line{}, err
		}
		now, err := c.read(Raw, true)
		if err != nil {
			return Snapshot{}, Line{}, err
		}
		if now.generation == line.Generation && now.generation == part.generation {
			part.extend(now)
			return part.export(), line, nil
		}
	}
}

func (p *snapshotPart) extend(now reading) {
	if now.cycles <= p.cycles {
		return
	}
	raw, slewed := now.ns-p.ns[Raw], scale(now.cycles-p.cycles, p.monoRate, p.monoFrac)
	p.cycles, p.ns[Raw] = now.cycles, now.ns
	for d := Monotonic; d <= TAI; d++ {
		p.ns[d] += slewed
	}
	// The publisher's estimates of these two run 2^-20 slower than the raw clock.
	if p.flags&snapshotNoPerf == 0 {
		p.ns[Perf] += raw - raw>>20
	}
	if p.flags&snapshotNoFtrace == 0 {
		p.ns[Ftrace] += raw - raw>>20
	}
}
