// SPDX-License-Identifier: MIT

package rawclock

import (
	"io/fs"
	"runtime"
	"sync/atomic"
)

// An outcome is how one try at a read ends.
type outcome int

const (
	done     outcome = iota
	again            // a writer was at work
	unusable         // the part gives no time now
)

// A reading is a counter value, its generation, and a clock's time at it.
type reading struct{ cycles, generation, ns uint64 }

// Now returns the host's CLOCK_MONOTONIC_RAW. Its results never go backwards,
// even across goroutines. It never falls back to another clock.
func (c *Clock) Now() (uint64, error) {
	r, err := c.read(Raw, true)
	return r.ns, err
}

// NowRelaxed is like Now, but faster, because the CPU may read the counter a
// little early or late. Use it to stamp frequent events, but not to decide
// which of two goroutines came first.
func (c *Clock) NowRelaxed() (uint64, error) {
	r, err := c.read(Raw, false)
	return r.ns, err
}

// Time reads any of the host's clocks. Perf and Ftrace fail with ErrUnsupported
// if the module is disabled, there is no page, or a served page lacks them. In a
// sandbox such as gVisor, so do a served page's POSIX clocks other than Raw.
func (c *Clock) Time(d DomainValue) (uint64, error) {
	r, err := c.read(domainOf(d), true)
	return r.ns, err
}

// TimeRelaxed is like Time, but reads the counter as NowRelaxed does.
func (c *Clock) TimeRelaxed(d DomainValue) (uint64, error) {
	r, err := c.read(domainOf(d), false)
	return r.ns, err
}

// Counter reads the counter, to convert it later with the Line of the same
// generation. The page holds only the current line, so call Line whenever the
// generation changes.
func (c *Clock) Counter() (cycles, generation uint64, err error) {
	r, err := c.read(Raw, true)
	return r.cycles, r.generation, err
}

// CounterRelaxed is like Counter, but reads the counter as NowRelaxed does.
func (c *Clock) CounterRelaxed() (cycles, generation uint64, err error) {
	r, err := c.read(Raw, false)
	return r.cycles, r.generation, err
}

// Source says where Now would get its time at this moment.
func (c *Clock) Source() Source {
	switch c.kind {
	case kindSaved:
		return SourceSaved
	case kindDisabled:
		return SourceAlias
	case kindNoPage:
		return SourceSystem
	case kindServed:
		if c.kernel != nil {
			if _, _, ok := c.kernel.read(); !ok {
				return SourceSyscall
			}
		}
	case kindModule:
		defer runtime.KeepAlive(c)
		if mode := atomic.LoadUint32(&c.tried.line.mode); mode != modeNative {
			if _, o := hypervisorCounter(c.tried, mode, true); o == unusable {
				return SourceSyscall
			}
		}
	}
	return SourceCounter
}

// try makes one try at a clock in the mapped page.
func (c *Clock) try(d Domain, ordered bool) (r reading, o outcome) {
	var (
		p               = c.tried
		part            *head
		limits          *lease
		begin, frac     uint32
		rate, ns, since uint64
	)
	switch d {
	case Raw:
		part, limits = &p.line.head, &p.line.lease
		begin = atomic.LoadUint32(&part.seq)
		rate, ns, frac = p.line.fold.load()
	case Perf, Ftrace:
		part, limits = &p.sched.head, &p.sched.lease
		begin = atomic.LoadUint32(&part.seq)
		rate, ns, frac = p.sched.folds[d-Perf].load()
	case Monotonic, Boottime, Realtime, TAI:
		part, limits = &p.snapshot.head, &p.snapshot.lease
		begin = atomic.LoadUint32(&part.seq)
		since = atomic.LoadUint64(&p.snapshot.cycles)
		rate = atomic.LoadUint64(&p.snapshot.monoRate)
		ns = atomic.LoadUint64(&p.snapshot.ns[d])
		frac = atomic.LoadUint32(&p.snapshot.monoFrac)
	default:
		return r, unusable
	}
	r.generation = atomic.LoadUint64(&part.generation)
	// The mode comes last: if Close has zeroed any field above, it is zero too.
	mode := atomic.LoadUint32(&part.mode)

	switch {
	case mode == modeNative:
		r.cycles = counter(ordered)
	case mode&0xff != stateLeased:
		r.cycles, o = hypervisorCounter(p, mode, ordered)
	// The slope of the snapshot's clocks may have changed since the poll.
	case c.kind != kindServed || part == &p.snapshot.head:
		o = unusable
	case c.kernel != nil:
		r.cycles, o = c.isOnKernelLine(ordered)
	case mode == modeNative|leaseBit:
		r.cycles = counter(ordered)
	default:
		r.cycles, o = hypervisorCounter(p, mode&^leaseBit, ordered)
	}
	// A rate of 0 stands for a clock that a served page lacks.
	if o == done && (rate == 0 || mode&leaseBit != 0 && !limits.holds(r.cycles)) {
		o = unusable
	}
	if atomic.LoadUint32(&part.seq) != begin&^1 {
		o = again
	}
	runtime.KeepAlive(c)

	// This CPU's counter may be slightly behind the one that took the snapshot.
	r.ns = ns
	if r.cycles >= since {
		r.ns += scale(r.cycles-since, rate, frac)
	}
	return r, o
}

func (c *Clock) read(d Domain, ordered bool) (reading, error) {
	if c.kernel != nil && d <= TAI {
		if r, o := c.kernel.try(d, ordered); o == done && !c.closed.Load() {
			return r, nil
		}
	} else if r, o := c.try(d, ordered); o == done {
		return r, nil
	}
	return c.readSlowly(d)
}

func (c *Clock) readSlowly(d Domain) (r reading, err error) {
	switch {
	case d > Ftrace:
		return r, ErrDomain
	case c.closed.Load():
		return r, fs.ErrClosed
	case !c.hasClock():
		return c.readLocal(d)
	case c.kernel != nil && d <= TAI:
		return c.kernel.readAlways(d), nil
	case c.kind == kindServed && d != Raw && (d < Perf || !c.serves(d)):
		return r, ErrUnsupported
	}
	fresh, err := c.persist(func() (o outcome) {
		r, o = c.try(d, true)
		return o
	})
	if err != nil {
		return reading{}, err
	}
	if fresh != nil {
		r = reading{fresh.snapshot.cycles, fresh.snapshot.generation, fresh.snapshot.ns[d]}
	}
	return r, nil
}

// maxTries last tens of microseconds. A writer takes longer only if it was stopped.
const maxTries = 2048

// persist repeats a try until it is done, and then returns nil, nil. If that does
// not happen, it returns a fresh copy of the page from the module, or an error.
func (c *Clock) persist(try func() outcome) (*page, error) {
	defer runtime.KeepAlive(c)
	for tries, naps := 1, 0; ; tries++ {
		o := try()
		switch {
		case c.closed.Load():
			return nil, fs.ErrClosed
		case o == done:
			return nil, nil
		case o == again && tries < maxTries:
			relax()
		case c.kind == kindModule:
			return c.ask()
		case c.kind == kindServed:
			if c.kernel != nil {
				c.kernel.learn()
			}
			if err := c.awaitPublisher(&naps); err != nil {
				return nil, err
			}
		case o == again:
			return nil, ErrStuck
		default:
			return nil, ErrSaved
		}
	}
}
