// SPDX-License-Identifier: MIT

package rawclock

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// The types in this file are the "Layout" section of the specification. Every
// field of a mapped page that can change is read with an atomic load, which also
// keeps the loads in order.

const (
	magic     = 0x4b434f4c43574152 // "RAWCLOCK"
	version   = 1
	pageSize  = 640
	blockSize = 4096

	headerCopy   = 1 << 0
	headerServed = 1 << 1

	stateReady   = 1
	stateLeased  = 3
	modeDisabled = 2
	leaseBit     = stateLeased - stateReady

	snapshotInexact  = 1 << 0
	snapshotNoPerf   = 1 << 1
	snapshotNoFtrace = 1 << 2

	maxShift = 32
)

type page struct {
	header   header
	line     linePart
	sched    schedPart
	snapshot snapshotPart
}

type header struct {
	magic                          uint64
	version, size, flags, fileSize uint32
	id                             [16]byte
	asked                          uint32
	_                              [84]byte
}

// A head starts each of the three parts.
type head struct {
	seq, mode  uint32
	generation uint64
}

type linePart struct {
	head
	fold                      fold
	cycles, ns                uint64
	mult, shift, frac, reason uint32
	name                      [32]byte
	lease                     lease
	_                         [8]byte
}

type schedPart struct {
	head
	folds [2]fold // perf and ftrace
	_     [8]byte // the two bounds
	lease lease
	_     [40]byte
}

type snapshotPart struct {
	head
	cycles                           uint64
	ns                               [Ftrace + 1]uint64
	rawRate, monoRate                uint64
	monoFrac, schedError             uint32
	schedGeneration                  uint64
	events, eventRaw, steps, stepRaw uint64
	flags, partialError              uint32
	lease                            lease
	_                                [88]byte
}

// A fold is a line in 32.32 fixed point, anchored at counter value zero.
type fold struct {
	rate, ns uint64
	frac, _  uint32
}

// A lease is the range of counter values for which "rawclock serve" vouches.
type lease struct{ begin, length uint64 }

func (h *head) state() uint32 { return atomic.LoadUint32(&h.mode) & 0xff }

func (f *fold) load() (rate, ns uint64, frac uint32) {
	return atomic.LoadUint64(&f.rate), atomic.LoadUint64(&f.ns), atomic.LoadUint32(&f.frac)
}

// scale returns (cycles*rate + frac) >> 32, with no truncation of the product.
func scale(cycles, rate uint64, frac uint32) uint64 {
	high, low := bits.Mul64(cycles, rate)
	low, carry := bits.Add64(low, uint64(frac), 0)
	high, _ = bits.Add64(high, 0, carry)
	return high<<32 | low>>32
}

func (f *fold) at(cycles uint64) uint64 { return f.ns + scale(cycles, f.rate, f.frac) }

func (l *lease) holds(cycles uint64) bool {
	return cycles-atomic.LoadUint64(&l.begin) < atomic.LoadUint64(&l.length)
}

func (p *page) bytes() []byte { return (*[pageSize]byte)(unsafe.Pointer(p))[:] }

// check says why a copy of the first bytes of a file is no usable page.
func (p *page) check() error {
	h := &p.header
	switch {
	case h.magic != magic:
		return ErrNotPage
	case h.version != version:
		return ErrVersion
	case h.size < pageSize || h.size > blockSize || h.fileSize < blockSize:
		return ErrDamaged
	case p.line.mode == modeDisabled:
		return nil
	}
	line := p.line.export()
	if !line.Valid() || line.fold() != p.line.fold ||
		p.snapshot.state() == stateReady && p.snapshot.monoRate == 0 ||
		p.sched.state() == stateReady && (p.sched.folds[0].rate == 0 || p.sched.folds[1].rate == 0) {
		return ErrDamaged
	}
	return nil
}

// tryCopy makes one try at copying a part of the mapped page, untorn.
func tryCopy[T linePart | schedPart | snapshotPart](to, from *T) outcome {
	seq := (*uint32)(unsafe.Pointer(from))
	words := unsafe.Sizeof(*from) / 8
	source := unsafe.Slice((*uint64)(unsafe.Pointer(from)), words)
	target := unsafe.Slice((*uint64)(unsafe.Pointer(to)), words)

	begin := atomic.LoadUint32(seq)
	for i := range source {
		target[i] = atomic.LoadUint64(&source[i])
	}
	if atomic.LoadUint32(seq) != begin&^1 {
		return again
	}
	return done
}
