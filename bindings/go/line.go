// SPDX-License-Identifier: MIT

package rawclock

import (
	"io/fs"
	"math"
	"math/bits"
)

// A Line converts the counter values of one generation to raw time. It is a plain
// value, which stays usable after the Clock is closed. With a signed difference,
// the time at the counter value c is
//
//	NS + ((c-Cycles)*Mult + Frac) >> Shift
type Line struct {
	Generation uint64 // compare generations for equality only
	Cycles     uint64 // the anchor: the counter value when the generation began
	NS         uint64 // the raw time at the anchor
	Mult       uint32 // not zero
	Shift      uint32 // at most 32
	Frac       uint32 // the fraction of a nanosecond at the anchor, below 1<<Shift
}

// Line copies the current line. If the module is disabled or there is no page,
// a counter value is the time itself, and the generation is 0.
func (c *Clock) Line() (Line, error) {
	if c.closed.Load() {
		return Line{}, fs.ErrClosed
	}
	if !c.hasClock() {
		return Line{Mult: 1}, nil
	}
	if c.kernel != nil {
		_, line, _ := c.copyKernel()
		return line, nil
	}
	var part linePart
	fresh, err := c.copyPart(func() outcome { return tryCopy(&part, &c.page.line) })
	if err != nil {
		return Line{}, err
	}
	if fresh != nil {
		part = fresh.line
	}
	// The saved page of a disabled module has no line.
	if !part.export().Valid() {
		return Line{}, ErrSaved
	}
	return part.export(), nil
}

// copyPart is persist, but takes nothing from a served page unless its lease holds.
func (c *Clock) copyPart(try func() outcome) (*page, error) {
	if c.kind == kindServed {
		if _, err := c.await(); err != nil {
			return nil, err
		}
	}
	return c.persist(try)
}

func (p *linePart) export() Line {
	return Line{p.generation, p.cycles, p.ns, p.mult, p.shift, p.frac}
}

// Valid reports whether the fields keep to their limits, as the other methods
// require. Check a line that comes from a file.
func (l Line) Valid() bool {
	return l.Mult != 0 && l.Shift <= maxShift && uint64(l.Frac)>>l.Shift == 0
}

// Frequency returns the counter's frequency in Hz, rounded.
func (l Line) Frequency() uint64 {
	return (uint64(1e9)<<l.Shift + uint64(l.Mult)/2) / uint64(l.Mult)
}

func (l Line) fold() fold {
	up := maxShift - l.Shift
	f := fold{rate: uint64(l.Mult) << up}
	f.frac = l.Frac<<up - uint32(l.Cycles*f.rate)
	f.ns = l.NS - f.at(l.Cycles)
	return f
}

// ToNS returns the raw time at a counter value, before or after the anchor.
func (l Line) ToNS(cycles uint64) uint64 {
	f := l.fold()
	return f.at(cycles)
}

// AppendNS appends the raw time at each of the counter values to dst, and returns
// the result. To convert in place, pass cycles[:0] as dst.
func (l Line) AppendNS(dst, cycles []uint64) []uint64 {
	f := l.fold()
	for _, value := range cycles {
		dst = append(dst, f.at(value))
	}
	return dst
}

// ToCycles returns the first counter value whose time is ns or later, or
// math.MaxUint64 if there is none.
func (l Line) ToCycles(ns uint64) uint64 {
	if ns <= l.NS {
		back, ok := l.span(l.NS-ns, uint64(l.Frac))
		if !ok || back > l.Cycles {
			return 0
		}
		return l.Cycles - back
	}
	// Round up. One nanosecond is taken from the span so that no term is negative.
	ahead, ok := l.span(ns-l.NS-1, 1<<l.Shift-uint64(l.Frac)+uint64(l.Mult)-1)
	if !ok || ahead > math.MaxUint64-l.Cycles {
		return math.MaxUint64
	}
	return l.Cycles + ahead
}

// span returns (ns<<Shift + extra) / Mult, if that fits in 64 bits.
func (l Line) span(ns, extra uint64) (cycles uint64, ok bool) {
	high, low := bits.Mul64(ns, 1<<l.Shift)
	low, carry := bits.Add64(low, extra, 0)
	if high += carry; high >= uint64(l.Mult) {
		return 0, false
	}
	cycles, _ = bits.Div64(high, low, uint64(l.Mult))
	return cycles, true
}
