// SPDX-License-Identifier: MIT

package rawclock

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// A served page may be out of date. So on its publisher's kernel, the POSIX clocks
// come from the data that the kernel gives to the vDSO. This file reads that data,
// as "Reading the kernel's data" in the specification has it.

const (
	vdsoNative = 1 // the kernel's clock mode for the CPU's own counter
	vdsoTimens = 1<<31 - 1
	unproven   = 1<<32 - 1

	realtimeCoarse, monotonicCoarse = 5, 6
)

type vdsoHead struct {
	seq, mode uint32
	cycleLast uint64
}

// A vdsoTime is a clock at cycleLast. Its ns is shifted, but for a coarse clock.
type vdsoTime struct{ seconds, ns uint64 }

type vdsoTail struct {
	mask        uint64
	mult, shift uint32
	times       [12]vdsoTime // by clock id
}

type record struct {
	head *vdsoHead
	tail *vdsoTail
}

// A vdso says where the kernel's data is. A Go program always has several threads,
// and so stays in its time namespace.
type vdso struct {
	raw, mono  record
	offsets    [TAI + 1]uint64 // what the time namespace adds to each clock
	between    []uintptr       // the pages between the first one and the vDSO
	mode       atomic.Uint32   // the latest clock mode that was proven
	hypervisor [2]unsafe.Pointer

	learning sync.Mutex
	failed   time.Time
}

func (t *vdsoTime) load() (ns, frac uint64) {
	return atomic.LoadUint64(&t.seconds) * 1e9, atomic.LoadUint64(&t.ns)
}

// generationOf is the generation of a served page's line, given any point on it.
func generationOf(cycles, ns, frac uint64, mult, shift uint32) uint64 {
	return ns<<(shift&63) + frac - cycles*uint64(mult) + uint64(mult)
}

func (v *vdso) counter(mode uint32, ordered bool) (uint64, outcome) {
	switch {
	case mode != v.mode.Load():
		return 0, unusable
	case mode == vdsoNative:
		return counter(ordered), done
	}
	return recordCounter(v.hypervisor[mode&1], mode, ordered)
}

// try makes one try at a POSIX clock. Only for Raw is the generation of use.
func (v *vdso) try(d Domain, ordered bool) (r reading, o outcome) {
	rec := &v.mono
	if d == Raw {
		rec = &v.raw
	}
	head, tail := rec.head, rec.tail
	begin := atomic.LoadUint32(&head.seq)
	mode, last := atomic.LoadUint32(&head.mode), atomic.LoadUint64(&head.cycleLast)
	mult, shift := atomic.LoadUint32(&tail.mult), atomic.LoadUint32(&tail.shift)
	ns, frac := tail.times[clockIDs[d]].load()
	if mode == vdsoNative && mode == v.mode.Load() {
		r.cycles = counter(ordered)
	} else if r.cycles, o = v.counter(mode, ordered); o != done {
		return r, o
	}
	// Leave a value before the kernel's update, or long after it, to tryCopy.
	delta := r.cycles - last
	if atomic.LoadUint32(&head.seq) != begin&^1 || delta >= 1<<31 {
		return r, again
	}
	r.ns = ns + (delta*uint64(mult)+frac)>>(shift&63)
	r.generation = generationOf(last, ns, frac, mult, shift)
	return r, done
}

// line is one clock of the record, anchored at the counter value last.
func (t *vdsoTail) line(d Domain, last uint64) Line {
	l := Line{Cycles: last, Mult: atomic.LoadUint32(&t.mult), Shift: atomic.LoadUint32(&t.shift) % (maxShift + 1)}
	ns, frac := t.times[clockIDs[d]].load()
	l.NS, l.Frac = ns+frac>>l.Shift, uint32(frac&(1<<l.Shift-1))
	l.Generation = generationOf(last, ns, frac, l.Mult, l.Shift)
	return l
}

// tryCopy makes one try at the line and at all POSIX clocks.
func (v *vdso) tryCopy() (now snapshotPart, line Line, o outcome) {
	rawBegin, monoBegin := atomic.LoadUint32(&v.raw.head.seq), atomic.LoadUint32(&v.mono.head.seq)
	now.cycles, o = v.counter(atomic.LoadUint32(&v.raw.head.mode), true)

	// The kernel's copy of the counter need not have its bits above the mask.
	mask := atomic.LoadUint64(&v.raw.tail.mask)
	delta := (now.cycles - atomic.LoadUint64(&v.raw.head.cycleLast)) & mask
	last := now.cycles - delta
	// As the kernel does, raise a value before its update to that update.
	if delta > mask>>1 {
		now.cycles -= delta | ^mask
		last = now.cycles
	}
	line = v.raw.tail.line(Raw, last)
	now.generation, now.ns[Raw], now.rawRate = line.Generation, line.ToNS(now.cycles), line.fold().rate
	for d := Monotonic; d <= TAI; d++ {
		f := v.mono.tail.line(d, last).fold()
		now.ns[d], now.monoRate = f.at(now.cycles), f.rate
	}
	if atomic.LoadUint32(&v.raw.head.seq) != rawBegin&^1 || atomic.LoadUint32(&v.mono.head.seq) != monoBegin&^1 {
		o = again
	}
	return now, line, o
}

// read is tryCopy with retries. It fails if only a system call gives the time.
func (v *vdso) read() (snapshotPart, Line, bool) {
	// As in the vDSO, this has no limit: the writer is the kernel or its hypervisor.
	for learnt := false; ; {
		switch now, line, o := v.tryCopy(); {
		case o == again:
			relax()
		case o == done || learnt:
			return now, line, o == done
		default:
			v.learn()
			learnt = true
		}
	}
}

// ask gets the host's time by a system call.
func (v *vdso) ask(d Domain) uint64 {
	ns, _ := localTime(clockIDs[d])
	return ns - v.offsets[d]
}

// On identityLine the raw time itself stands in for the counter.
var identityLine = Line{Generation: generationOf(0, 0, 0, 1, 0), Mult: 1}

// readAlways reads one clock, on any counter.
func (v *vdso) readAlways(d Domain) reading {
	if now, line, ok := v.read(); ok {
		return reading{now.cycles, line.Generation, now.ns[d]}
	}
	ns := v.ask(d)
	return reading{ns, identityLine.Generation, ns}
}

// copyAlways is read, on any counter.
func (v *vdso) copyAlways() (snapshotPart, Line) {
	if now, line, ok := v.read(); ok {
		return now, line
	}
	now := snapshotPart{rawRate: 1 << 32, monoRate: 1 << 32}
	for d := Raw; d <= TAI; d++ {
		now.ns[d] = v.ask(d)
	}
	now.generation, now.cycles = identityLine.Generation, now.ns[Raw]
	return now, identityLine
}

// wallOffset is the host's realtime minus its monotonic, exactly and on any counter.
func (v *vdso) wallOffset() uint64 {
	// The coarse clocks stand still between two updates.
	for {
		before, _ := localTime(monotonicCoarse)
		wall, _ := localTime(realtimeCoarse)
		if after, _ := localTime(monotonicCoarse); after == before {
			return wall - before + v.offsets[Monotonic]
		}
	}
}
