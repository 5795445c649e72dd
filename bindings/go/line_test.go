// SPDX-License-Identifier: MIT

package rawclock

import (
	"math"
	"math/big"
	"math/rand"
	"reflect"
	"testing"
)

// anySize gives small numbers as often as large ones.
func anySize(r *rand.Rand) uint64 { return r.Uint64() >> r.Intn(64) }

func randomLine(r *rand.Rand) Line {
	l := Line{Cycles: anySize(r), NS: anySize(r), Mult: r.Uint32()>>r.Intn(32) | 1, Shift: uint32(r.Intn(33))}
	l.Frac = uint32(r.Uint64() % (1 << l.Shift))
	return l
}

// exact is the kernel's formula, in integers of unlimited size.
func exact(l Line, cycles uint64) *big.Int {
	number := func(n uint64) *big.Int { return new(big.Int).SetUint64(n) }
	t := number(cycles)
	t.Sub(t, number(l.Cycles)).Mul(t, number(uint64(l.Mult))).Add(t, number(uint64(l.Frac)))
	return t.Rsh(t, uint(l.Shift)).Add(t, number(l.NS))
}

func wrapped(t *big.Int) uint64 {
	return t.And(t, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
}

func TestToNSIsTheKernelsFormula(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for i := 0; i < 20000; i++ {
		l, cycles := randomLine(r), anySize(r)
		if got, want := l.ToNS(cycles), wrapped(exact(l, cycles)); got != want {
			t.Fatalf("%+v at %d: got %d, want %d", l, cycles, got, want)
		}
	}
}

func TestToCyclesIsTheFirstValueThatReachesTheTime(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	for i := 0; i < 20000; i++ {
		l, ns := randomLine(r), anySize(r)
		if i%4 == 0 {
			ns = l.NS + uint64(r.Intn(3)) - 1
		}
		cycles, goal := l.ToCycles(ns), new(big.Int).SetUint64(ns)
		if cycles != math.MaxUint64 && exact(l, cycles).Cmp(goal) < 0 ||
			cycles != 0 && exact(l, cycles-1).Cmp(goal) >= 0 {
			t.Fatalf("%+v for %d: got %d", l, ns, cycles)
		}
	}
}

func TestAppendNSConvertsInPlace(t *testing.T) {
	l, values := Line{Cycles: 10, NS: 100, Mult: 5, Shift: 1, Frac: 1}, []uint64{7, 10, 13}
	if l.AppendNS(values[:0], values); !reflect.DeepEqual(values, []uint64{93, 100, 108}) {
		t.Errorf("got %v", values)
	}
	if hz := l.Frequency(); hz != 400e6 {
		t.Errorf("the frequency is %d", hz)
	}
}

func TestAbsurdLinesAreNotValid(t *testing.T) {
	for _, l := range []Line{{}, {Mult: 1, Shift: 33}, {Mult: 1, Shift: 4, Frac: 16}} {
		if l.Valid() {
			t.Errorf("%+v is valid", l)
		}
	}
}
