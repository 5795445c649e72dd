// SPDX-License-Identifier: MIT

package rawclock

import (
	"io/fs"
	"math"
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
	// The counts of events are behind, because the module has faulted or a served
	// page's publisher is late. The clocks may have been read one after another.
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
	if c.kernel != nil {
		_, _, latest := c.copyKernel()
		return latest.export(), nil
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
// In a sandbox such as gVisor, it waits up to 100 ms for a served page's next poll.
func (c *Clock) FreshSnapshot() (Snapshot, Line, error) {
	if err := c.checkSnapshots(); err != nil {
		return Snapshot{}, Line{}, err
	}
	switch c.kind {
	case kindSaved:
		return Snapshot{}, Line{}, ErrSaved
	case kindServed:
		if c.kernel == nil {
			return c.awaitSnapshot()
		}
		now, line, _ := c.copyKernel()
		return now.export(), line, nil
	}
	fresh, err := c.ask()
	if err != nil {
		return Snapshot{}, Line{}, err
	}
	return fresh.snapshot.export(), fresh.line.export(), nil
}
