// SPDX-License-Identifier: MIT

//go:build linux && (amd64 || arm64)

package rawclock

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// A witness holds every kind of read to two system calls, with no tolerance.
type witness struct {
	*Clock
	offsets [TAI + 1]uint64
	line    Line
	wrong   int
}

func (w *witness) hold(how string, d Domain, read func() (uint64, error)) {
	before := kernel(w.Clock, d) - w.offsets[d]
	ns, err := read()
	after := kernel(w.Clock, d) - w.offsets[d]
	// Across a step back of the wall clock, a read is on one side of it.
	if err == nil && (before <= ns && ns <= after || before > after && (ns >= before || ns <= after)) {
		return
	}
	if w.wrong++; w.wrong < 5 {
		fmt.Printf("domain %d by %s: %d, %v is outside %d..%d\n", d, how, ns, err, before, after)
	}
}

// byCounter keeps a line for as long as values come with its generation.
func (w *witness) byCounter() (uint64, error) {
	for {
		cycles, generation, err := w.Counter()
		if err != nil || generation == w.line.Generation {
			return w.line.ToNS(cycles), err
		}
		if w.line, err = w.Line(); err != nil {
			return 0, err
		}
	}
}

func (w *witness) readForAWhile() {
	for round := 0; round < 5; round++ {
		for d := Raw; d <= TAI; d++ {
			w.hold("Time", d, func() (uint64, error) { return w.Time(d) })
			w.hold("a snapshot", d, func() (uint64, error) {
				s, line, err := w.FreshSnapshot()
				if err == nil && (s.Generation != line.Generation || line.ToNS(s.Cycles) != s.NS[Raw]) {
					err = errors.New("the snapshot is not on its line")
				}
				return s.NS[d], err
			})
		}
		w.hold("NowRelaxed", Raw, w.NowRelaxed)
		w.hold("the counter", Raw, w.byCounter)
	}
}

// TestWitness is for the suites of "rawclock serve", and talks to them as their
// exact.c does. $RAWCLOCK_TEST_OFFSETS has the seconds that the time namespace adds.
func TestWitness(t *testing.T) {
	var w witness
	var monotonic, boottime uint64
	if _, err := fmt.Sscan(os.Getenv("RAWCLOCK_TEST_OFFSETS"), &monotonic, &boottime); err != nil {
		t.Skip("RAWCLOCK_TEST_OFFSETS is not set")
	}
	w.offsets = [...]uint64{Raw: monotonic * 1e9, Monotonic: monotonic * 1e9, Boottime: boottime * 1e9, TAI: 0}
	var err error
	if w.Clock, err = Open(); err != nil {
		t.Fatal(err)
	}
	for input, line := bufio.NewReader(os.Stdin), ""; line != "end\n"; {
		line, err = input.ReadString('\n')
		w.readForAWhile()
		if err != nil {
			time.Sleep(5 * time.Millisecond)
			continue
		}
		verdict := map[bool]string{true: "exact", false: "wrong"}[w.wrong == 0]
		fmt.Printf("%s: %s %s\n", strings.TrimSpace(line), verdict, w.Source())
	}
	if w.wrong > 0 {
		t.Errorf("%d reads were wrong", w.wrong)
	}
}
