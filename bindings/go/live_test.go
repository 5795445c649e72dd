// SPDX-License-Identifier: MIT

//go:build linux && (amd64 || arm64)

package rawclock

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// These tests compare the live page with the kernel's clocks, with no tolerance.
// $RAWCLOCK_TEST_SOURCE names the Source that the page should have.

func openLive(t *testing.T) *Clock {
	want := Source(os.Getenv("RAWCLOCK_TEST_SOURCE"))
	if want == "" {
		t.Skip("RAWCLOCK_TEST_SOURCE is not set")
	}
	c, err := Options{Fallback: want == SourceSystem}.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	if c.Source() != want {
		t.Fatalf("the source is %s, not %s", c.Source(), want)
	}
	return c
}

func kernel(c *Clock, d Domain) uint64 {
	ids := [...]uintptr{Raw: 4, Monotonic: 1, Boottime: 7, Realtime: 0, TAI: 11}
	if c.kind == kindDisabled {
		ids[Raw] = 1
	}
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, ids[d], uintptr(unsafe.Pointer(&now)), 0)
	return uint64(now.Nano())
}

// bracketed reports whether each read lies between two of the kernel's.
func bracketed(t *testing.T, c *Clock, d Domain, tries int, read func() (uint64, error)) bool {
	t.Helper()
	if c.Source() != SourceCounter {
		tries = tries/100 + 1
	}
	for after := kernel(c, d); tries > 0; tries-- {
		before := after
		ns, err := read()
		if after = kernel(c, d); err != nil || ns < before || ns > after {
			t.Errorf("domain %d: %d, %v is outside %d..%d", d, ns, err, before, after)
			return false
		}
	}
	return true
}

func TestLiveNowLiesBetweenTheKernelsReads(t *testing.T) {
	c := openLive(t)
	bracketed(t, c, Raw, 50000, c.Now)
	bracketed(t, c, Raw, 5000, c.NowRelaxed)
}

func TestLivePOSIXClocksLieBetweenTheKernelsReads(t *testing.T) {
	c := openLive(t)
	for d := Raw; d <= TAI; d++ {
		bracketed(t, c, d, 2000, func() (uint64, error) { return c.Time(d) })
	}
}

func TestLiveCounterConvertsLater(t *testing.T) {
	c := openLive(t)
	line, err := c.Line()
	if err != nil {
		t.Fatal(err)
	}
	bracketed(t, c, Raw, 2000, func() (uint64, error) {
		cycles, generation, err := c.Counter()
		if generation != line.Generation {
			return 0, errors.New("another generation")
		}
		return line.ToNS(cycles), err
	})
}

func TestLiveSnapshotsAreOnTheLine(t *testing.T) {
	c := openLive(t)
	latest, err := c.LatestSnapshot()
	if !c.hasClock() {
		if _, perfErr := c.Time(Perf); err != ErrUnsupported || perfErr != ErrUnsupported {
			t.Errorf("got the errors %v and %v", err, perfErr)
		}
		return
	}
	if line, _ := c.Line(); err != nil || line.ToNS(latest.Cycles) != latest.NS[Raw] {
		t.Errorf("%+v, %v is not on %+v", latest, err, line)
	}
	for d := Raw; d <= TAI; d++ {
		bracketed(t, c, d, 100, func() (uint64, error) {
			s, line, err := c.FreshSnapshot()
			if err == nil && (s.Generation != line.Generation || line.ToNS(s.Cycles) != s.NS[Raw]) {
				err = errors.New("the snapshot is not on its line")
			}
			return s.NS[d], err
		})
	}
}

func TestGuestTraceClocksLieBetweenTheModulesSnapshots(t *testing.T) {
	c := openLive(t)
	if c.kind != kindModule {
		t.Skip("the publisher is not an enabled module")
	}
	// Where these clocks have no formula, they have no order between CPUs either.
	runtime.LockOSThread()
	firstCPU := uint64(1)
	syscall.RawSyscall(syscall.SYS_SCHED_SETAFFINITY, 0, 8, uintptr(unsafe.Pointer(&firstCPU)))
	for i := 0; i < 100; i++ {
		d := Perf + Domain(i%2)
		before, _, _ := c.FreshSnapshot()
		ns, err := c.Time(d)
		after, _, _ := c.FreshSnapshot()
		if err != nil || before.SchedGeneration == after.SchedGeneration && (ns < before.NS[d] || ns > after.NS[d]) {
			t.Fatalf("domain %d: %d, %v is outside %d..%d", d, ns, err, before.NS[d], after.NS[d])
		}
	}
}

// readDuring runs change while two threads check each read against the kernel,
// and against the latest read of either. Before each change, call settle, which
// waits for some more reads.
func readDuring(t *testing.T, c *Clock, change func(settle func())) {
	var (
		latest, reads atomic.Uint64
		stop          atomic.Bool
		readers       sync.WaitGroup
	)
	read := func() (uint64, error) {
		seen := latest.Load()
		ns, err := c.Now()
		if err == nil && ns < seen {
			err = errors.New("a step back")
		}
		latest.CompareAndSwap(seen, ns)
		reads.Add(1)
		return ns, err
	}
	for i := 0; i < 2; i++ {
		readers.Add(1)
		go func() {
			defer readers.Done()
			for !stop.Load() && bracketed(t, c, Raw, 100, read) {
				runtime.Gosched()
			}
		}()
	}
	defer readers.Wait()
	defer stop.Store(true)
	change(func() {
		for goal := reads.Load() + 200; reads.Load() < goal && !t.Failed(); {
			time.Sleep(time.Millisecond)
		}
	})
}

func TestLiveNoStepBackAcrossThreads(t *testing.T) {
	readDuring(t, openLive(t), func(settle func()) {
		for i := 0; i < 20; i++ {
			settle()
		}
	})
}

func words(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

func TestGuestExactThroughClocksourceSwitches(t *testing.T) {
	if !strings.Contains(strings.Join(words(t, "/proc/cmdline"), " "), "rawclock.guest") {
		t.Skip("this changes the clocksource, so it runs only in a test guest")
	}
	const dir = "/sys/devices/system/clocksource/clocksource0"
	c, current := openLive(t), filepath.Join(dir, "current_clocksource")
	all := words(t, filepath.Join(dir, "available_clocksource"))
	if len(all) < 2 {
		t.Skip("there is one clocksource")
	}
	home := words(t, current)[0]
	readDuring(t, c, func(settle func()) {
		for i := 0; i < 4*len(all); i++ {
			other := all[i%len(all)]
			if other == home {
				continue
			}
			for _, name := range []string{other, home} {
				old, _ := c.Line()
				settle()
				if err := os.WriteFile(current, []byte(name), 0); err != nil {
					t.Fatal(err)
				}
				if line, err := c.Line(); err != nil || line.Generation == old.Generation {
					t.Errorf("no new generation on %s: %v", name, err)
				}
			}
		}
		settle()
	})
}
