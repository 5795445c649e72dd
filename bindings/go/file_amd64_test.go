// SPDX-License-Identifier: MIT

//go:build linux

package rawclock

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// These tests write page files at the specification's offsets. With a scale of 0,
// a hypervisor's counter stands still, and so each read has one right answer.

type pageFile struct {
	*os.File
	t *testing.T
}

func (f pageFile) put(offset int64, values ...any) {
	for _, value := range values {
		if _, err := f.Seek(offset, 0); err != nil || binary.Write(f, binary.LittleEndian, value) != nil {
			f.t.Fatal("cannot write the page")
		}
		offset += int64(binary.Size(value))
	}
}

func (f pageFile) setMode(mode uint32) {
	for _, offset := range []int64{132, 260, 388} {
		f.put(offset, mode)
	}
}

func (f pageFile) setLease(begin, length uint64) {
	for _, offset := range []int64{232, 328, 536} {
		f.put(offset, begin, length)
	}
}

func (f pageFile) setLine(l Line) {
	fold := l.fold()
	f.put(144, fold.rate, fold.ns, fold.frac, uint32(0), l.Cycles, l.NS, l.Mult, l.Shift, l.Frac)
}

func (f pageFile) setCounter(cycles uint64) {
	f.put(4112, cycles)
	f.put(8208, cycles)
}

var (
	testLine = Line{Generation: 77, Cycles: 1000, NS: 5000, Mult: 200, Shift: 1, Frac: 1}
	// The snapshot is at 1010, and the counter stands at 1020.
	snapshotTimes = [...]uint64{6000, 20000, 30000, 40000, 50000, 60000, 70000}
	currentTimes  = [...]uint64{7000, 21006, 31006, 41006, 51006, 2000 + 1020*99, 3000 + 1020*99}
)

func newPageFile(t *testing.T) pageFile {
	file, err := os.Create(filepath.Join(t.TempDir(), "page"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	f := pageFile{file, t}
	if err := file.Chmod(0o644); err != nil {
		t.Fatal(err)
	}
	f.put(0, []byte("RAWCLOCK"), []uint32{1, 640, 1, 12288}, []byte("the id of a test"), uint32(640))
	f.put(136, testLine.Generation)
	f.setLine(testLine)
	f.put(272, []uint64{99 << 32, 2000, 0, 99 << 32, 3000, 0})
	// Ten cycles at 100.5625 ns and a fraction of 0.5 ns make 1006 ns.
	f.put(392, []uint64{77, 1010}, snapshotTimes, []uint64{100 << 32, 100<<32 + 9<<28},
		[]uint32{1 << 31, 300}, []uint64{11, 12, 13, 14, 15})
	f.put(4125, uint8(1))
	f.put(8192, uint32(1))
	f.put(12287, uint8(0))
	f.setMode(0x301)
	f.setCounter(1020)
	return f
}

// newServedFile is the same page with a lease, and with the right time of day.
// The test then reads it as a sandbox does.
func newServedFile(t *testing.T) pageFile {
	findKernel = func() *vdso { return nil }
	t.Cleanup(func() { findKernel = findVDSO })
	f := newPageFile(t)
	f.put(16, uint32(2))
	f.put(432, uint64(time.Now().UnixNano()))
	f.setMode(0x303)
	f.setLease(1020, 1)
	return f
}

func (f pageFile) open(saved bool) *Clock {
	c, err := Options{Path: f.Name(), Saved: saved}.Open()
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { c.Close() })
	return c
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got the error %v, want %v", what, got, want)
	}
}

func wantReads(t *testing.T, c *Clock, want error) {
	t.Helper()
	for d := Raw; d <= TAI; d++ {
		ns, err := c.Time(d)
		if c.kind == kindServed && d != Raw {
			wantError(t, "Time of an estimate", err, ErrUnsupported)
		} else {
			wantError(t, "Time", err, want)
		}
		if (ns == 0) != (err != nil) {
			t.Errorf("domain %d gives %d with the error %v", d, ns, err)
		}
	}
	_, _, err := c.CounterRelaxed()
	wantError(t, "CounterRelaxed", err, want)
}

func wantEverything(t *testing.T, c *Clock, want error) {
	t.Helper()
	wantReads(t, c, want)
	_, err := c.Line()
	wantError(t, "Line", err, want)
	_, err = c.LatestSnapshot()
	wantError(t, "LatestSnapshot", err, want)
}

func TestEachDomainHasItsFormula(t *testing.T) {
	f := newPageFile(t)
	c := f.open(true)
	for _, mode := range []uint32{0x201, 0x301} {
		f.setMode(mode)
		for d, want := range currentTimes {
			ordered, _ := c.Time(Domain(d))
			if relaxed, err := c.TimeRelaxed(Domain(d)); ordered != want || relaxed != want {
				t.Errorf("mode %#x, domain %d: got %d and %d, %v; want %d", mode, d, ordered, relaxed, err, want)
			}
		}
		if cycles, generation, err := c.Counter(); cycles != 1020 || generation != 77 {
			t.Errorf("mode %#x: got %d of generation %d, %v", mode, cycles, generation, err)
		}
	}
	_, err := c.Time(Ftrace + 1)
	wantError(t, "an unknown domain", err, ErrDomain)

	f.setCounter(1009)
	if ns, _ := c.Time(TAI); ns != snapshotTimes[TAI] {
		t.Errorf("a counter that is behind the snapshot gives %d", ns)
	}
}

func TestNowIsExactOnAnyLine(t *testing.T) {
	f, r := newPageFile(t), rand.New(rand.NewSource(3))
	c := f.open(true)
	for i := 0; i < 200; i++ {
		l, cycles := randomLine(r), anySize(r)
		f.setLine(l)
		f.setCounter(cycles)
		if ns, err := c.Now(); ns != wrapped(exact(l, cycles)) {
			t.Fatalf("%+v at %d: got %d, %v", l, cycles, ns, err)
		}
	}
}

func TestCountersFollowTheTSC(t *testing.T) {
	f := newPageFile(t)
	c := f.open(true)
	f.put(4104, uint64(500), uint64(9), uint32(3<<30))
	f.put(8200, uint64(1<<62), uint64(9))
	for _, test := range []struct {
		mode  uint32
		shift int8
		at    func(tsc uint64) uint64
	}{
		{0x101, 0, func(tsc uint64) uint64 { return tsc }},
		{0x201, -1, func(tsc uint64) uint64 { return 9 + (tsc-500)/2*3/4 }},
		{0x201, 2, func(tsc uint64) uint64 { return 9 + (tsc-500)*3 }},
		{0x301, 0, func(tsc uint64) uint64 { return 9 + tsc/4 }},
	} {
		f.setMode(test.mode)
		f.put(4124, test.shift)
		before := counter(true)
		cycles, _, err := c.Counter()
		if after := counter(true); cycles < test.at(before) || cycles > test.at(after) {
			t.Errorf("mode %#x, shift %d: got %d, %v at the TSC %d", test.mode, test.shift, cycles, err, before)
		}
	}
}

func TestLineAndSnapshotAreCopiedWhole(t *testing.T) {
	c := newPageFile(t).open(true)
	if l, err := c.Line(); l != testLine {
		t.Errorf("got %+v, %v", l, err)
	}
	want := Snapshot{Generation: 77, Cycles: 1010, NS: snapshotTimes, RawRate: 100 << 32, MonoRate: 100<<32 + 9<<28,
		SchedError: 300, SchedGeneration: 11, Events: 12, EventRaw: 13, Steps: 14, StepRaw: 15}
	if s, err := c.LatestSnapshot(); s != want {
		t.Errorf("got %+v, %v", s, err)
	}
	_, _, err := c.FreshSnapshot()
	wantError(t, "a fresh snapshot of a saved page", err, ErrSaved)
}

func TestAPageThatGivesNoTimeIsAnError(t *testing.T) {
	for name, test := range map[string]struct {
		damage func(pageFile)
		want   error
	}{
		"not ready":           {func(f pageFile) { f.setMode(0x300) }, ErrSaved},
		"an unknown mode":     {func(f pageFile) { f.setMode(0x10301) }, ErrSaved},
		"another CPU":         {func(f pageFile) { f.setMode(0x401) }, ErrSaved},
		"disabled":            {func(f pageFile) { f.setMode(2) }, ErrSaved},
		"odd seqcounts":       {func(f pageFile) { f.put(128, uint32(1)); f.put(384, uint32(1)) }, ErrStuck},
		"Hyper-V withdrawn":   {func(f pageFile) { f.put(8192, uint32(0)) }, ErrSaved},
		"kvm-clock unstable":  {func(f pageFile) { f.setMode(0x201); f.put(4125, uint8(0)) }, ErrSaved},
		"kvm-clock odd":       {func(f pageFile) { f.setMode(0x201); f.put(4096, uint32(1)) }, ErrStuck},
		"kvm-clock is ahead":  {func(f pageFile) { f.setMode(0x201); f.put(4104, uint64(1<<62)) }, ErrSaved},
		"no hypervisor pages": {func(f pageFile) { f.Truncate(4096) }, ErrSaved},
	} {
		f := newPageFile(t)
		test.damage(f)
		t.Run(name, func(t *testing.T) { wantReads(t, f.open(true), test.want) })
	}
}

func TestOpenRefusesWhatIsNoLivePage(t *testing.T) {
	for name, test := range map[string]struct {
		damage func(pageFile)
		want   error
	}{
		"a saved copy":      {func(f pageFile) {}, ErrSaved},
		"served, but ready": {func(f pageFile) { f.put(16, uint32(2)) }, ErrSaved},
		"empty":             {func(f pageFile) { f.Truncate(0) }, ErrNotPage},
		"cut short":         {func(f pageFile) { f.Truncate(4095) }, ErrNotPage},
		"no magic":          {func(f pageFile) { f.put(0, []byte("r")) }, ErrNotPage},
		"version 2":         {func(f pageFile) { f.put(8, uint32(2)) }, ErrVersion},
		"a small block":     {func(f pageFile) { f.put(12, uint32(639)) }, ErrDamaged},
		"a large shift":     {func(f pageFile) { f.put(188, uint32(33)) }, ErrDamaged},
		"two lines":         {func(f pageFile) { f.put(176, uint64(5001)) }, ErrDamaged},
		"no slope":          {func(f pageFile) { f.put(472, uint64(0)) }, ErrDamaged},
		"no ftrace slope":   {func(f pageFile) { f.put(296, uint64(0)) }, ErrDamaged},
		"a directory":       {func(f pageFile) { os.Remove(f.Name()); os.Mkdir(f.Name(), 0o700) }, syscall.EISDIR},
		"a pipe":            {func(f pageFile) { os.Remove(f.Name()); syscall.Mkfifo(f.Name(), 0o600) }, ErrNotPage},
	} {
		f := newPageFile(t)
		test.damage(f)
		_, err := Options{Path: f.Name(), Fallback: true}.Open()
		wantError(t, name, err, test.want)
	}
}

func TestTheEnvironmentNamesThePage(t *testing.T) {
	t.Setenv("RAWCLOCK_PATH", filepath.Join(t.TempDir(), "missing"))
	_, err := Open()
	wantError(t, "a missing page", err, fs.ErrNotExist)

	t.Setenv("RAWCLOCK_PATH", newPageFile(t).Name())
	_, err = Open()
	wantError(t, "a saved page", err, ErrSaved)
}

func TestOnlyAFreshAnswerOfTheModuleIsBelieved(t *testing.T) {
	f := newPageFile(t)
	f.setMode(0)
	c := f.open(true)
	c.kind = kindModule
	wantReads(t, c, ErrUnreachable)

	f.put(40, uint32(639))
	syscall.Close(int(c.file.Fd()))
	// Take the descriptor's number, so that nothing else is closed in the end.
	if fd, _ := syscall.Open(os.DevNull, 0, 0); fd != int(c.file.Fd()) {
		t.Fatal("the descriptor's number was not reused")
	}
	if ns, err := c.Time(Perf); ns != snapshotTimes[Perf] || c.Source() != SourceSyscall {
		t.Errorf("by the path: got %d, %v from %s", ns, err, c.Source())
	}
	f.setMode(2)
	wantReads(t, c, ErrUnreachable)
}

func TestACounterThatDisagreesWithTheModuleIsNotUsed(t *testing.T) {
	for answer, want := range map[uint64]Source{6999: SourceSyscall, 7000: SourceCounter, 7001: SourceSyscall} {
		f := newPageFile(t)
		c := f.open(true)
		c.kind = kindModule
		f.put(40, uint32(639))
		f.put(408, answer)
		c.checkCounter()
		if ns, err := c.Now(); ns != answer || c.Source() != want {
			t.Errorf("the module says %d: got %d, %v from %s", answer, ns, err, c.Source())
		}
	}
}

func TestAServedPageHoldsInsideItsLease(t *testing.T) {
	f := newServedFile(t)
	c := f.open(false)
	wantEverything(t, c, nil)
	for _, begin := range []uint64{1019, 1021} {
		f.setLease(begin, 1)
		wantEverything(t, c, ErrExpired)
		_, err := Options{Path: f.Name()}.Open()
		wantError(t, "Open", err, ErrExpired)
	}
	f.setMode(0x300)
	wantEverything(t, c, ErrNoTime)
	f.setMode(0x303)
	f.setLease(1020, 1)
	wantEverything(t, c, nil)
}

func TestAReadWaitsForARenewal(t *testing.T) {
	f := newServedFile(t)
	c := f.open(false)
	f.setLease(0, 1)
	time.AfterFunc(10*time.Millisecond, func() { f.put(240, uint64(2000)) })
	if ns, err := c.Now(); ns != currentTimes[Raw] {
		t.Errorf("got %d, %v", ns, err)
	}
}

func TestAServedPageWithTheWrongTimeOfDayMustShowLife(t *testing.T) {
	f := newServedFile(t)
	f.put(432, uint64(40000))
	_, err := Options{Path: f.Name()}.Open()
	wantError(t, "a dead page", err, ErrExpired)

	stop := make(chan bool)
	defer func() { stop <- true }()
	go func() {
		for seq := uint32(2); ; seq += 2 {
			select {
			case <-stop:
				return
			case <-time.After(10 * time.Millisecond):
				f.put(384, seq)
			}
		}
	}()
	f.open(false)
}

func TestAServedPageMayLackATraceClock(t *testing.T) {
	f := newServedFile(t)
	c := f.open(false)
	f.put(272, uint64(0))
	f.put(432, snapshotTimes[Realtime], snapshotTimes[TAI], uint64(0))
	f.put(484, uint32(Unbounded))
	f.put(528, []uint32{2, 900})
	_, err := c.Time(Perf)
	wantError(t, "perf", err, ErrUnsupported)
	_, err = c.Time(Ftrace)
	wantError(t, "ftrace", err, nil)

	// A fresh snapshot is that of the next poll.
	want := snapshotTimes
	want[Raw], want[Perf] = currentTimes[Raw], 0
	time.AfterFunc(10*time.Millisecond, func() { f.put(400, uint64(1020), want[Raw]) })
	s, l, err := c.FreshSnapshot()
	if s.NS != want || s.Cycles != 1020 || !s.NoPerf || s.NoFtrace || s.SchedError != 900 || l != testLine {
		t.Errorf("got %+v, %+v, %v", s, l, err)
	}
}

func TestReadsThatRaceWithCloseAreRightOrFail(t *testing.T) {
	f := newPageFile(t)
	for i := 0; i < 20; i++ {
		c := f.open(true)
		var started, ended sync.WaitGroup
		started.Add(1)
		ended.Add(1)
		go func() {
			defer ended.Done()
			started.Done()
			ns, err := c.Now()
			for ; err == nil && ns == currentTimes[Raw]; ns, err = c.Now() {
			}
			wantError(t, "a racing read", err, fs.ErrClosed)
		}()
		started.Wait()
		wantError(t, "Close", c.Close(), nil)
		ended.Wait()
		wantEverything(t, c, fs.ErrClosed)
		wantError(t, "a second Close", c.Close(), fs.ErrClosed)
	}
}
