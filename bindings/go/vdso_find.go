// SPDX-License-Identifier: MIT

package rawclock

import (
	"os"
	"sync/atomic"
	"time"
	"unsafe"
)

// Neither the place nor the layout of the vDSO's records is an ABI. This file
// searches for them, and proves each counter before it is used.

const (
	atSysinfoEhdr = 33 // the address of the vDSO, which the data's pages precede

	maxPages  = 8
	startSize = 1024 // both records are in this much of their page
	alignment = 64
	headSize  = unsafe.Sizeof(vdsoHead{})
	tailSize  = unsafe.Sizeof(vdsoTail{})

	proofTries = 16 // a try fails when it meets one of the kernel's updates
)

func auxValue(kind uintptr) uintptr {
	for words := auxv(); len(words) >= 2; words = words[2:] {
		if words[0] == kind {
			return words[1]
		}
	}
	return 0
}

// pointerTo is for the kernel's pages, which the garbage collector leaves alone.
func pointerTo(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

// A layout has the offsets of the first record's two halves in its page, and says
// how much further the raw record is.
type layout struct{ head, tail, stride uintptr }

func (l layout) records(page unsafe.Pointer) (mono, raw record) {
	mono = record{(*vdsoHead)(unsafe.Add(page, l.head)), (*vdsoTail)(unsafe.Add(page, l.tail))}
	raw = record{(*vdsoHead)(unsafe.Add(page, l.head+l.stride)), (*vdsoTail)(unsafe.Add(page, l.tail+l.stride))}
	return mono, raw
}

// A pageStart is a copy of the start of a page, which may raise SIGBUS itself.
type pageStart [startSize / 8]uint64

func (p *pageStart) copyOf(page uintptr) bool {
	return copySafely((*[startSize]byte)(unsafe.Pointer(p))[:], page)
}

func (t *vdsoTime) coarse() uint64 {
	seconds, ns := t.load()
	return seconds + ns
}

// recognise looks for a record with the present coarse realtime, and for its twin.
// It returns again if something in the copy may be a record of another moment.
func (p *pageStart) recognise() (l layout, o outcome) {
	now, _ := localTime(realtimeCoarse)
	o = unusable
	for l.head = 0; l.head+2*(headSize+8+tailSize)+alignment <= startSize; l.head += alignment {
		for l.tail = l.head + headSize; l.tail <= l.head+headSize+8; l.tail += 8 {
			l.stride = 0
			mono, _ := l.records(unsafe.Pointer(p))
			wall := &mono.tail.times[realtimeCoarse]
			if mono.head.mode > lastVDSOMode || mono.tail.times[2].seconds != 0 || wall.ns >= 1e9 || wall.coarse() == 0 {
				continue
			}
			o = again
			// Between two updates, both records have the same seqcount and mode.
			for at := l.tail + tailSize; at <= l.tail+tailSize+alignment; at += 8 {
				if wall.coarse() == now && mono.head.seq != 0 && p[at/8] == p[l.head/8] {
					l.stride = at - l.head
					return l, done
				}
			}
		}
	}
	return l, o
}

func layoutOf(page uintptr) (l layout, ok bool) {
	var start pageStart
	o := again
	for i := 0; i < proofTries && o == again && start.copyOf(page); i++ {
		l, o = start.recognise()
	}
	return l, o == done
}

// findVDSO returns nil if there is no such data, as in gVisor.
func findVDSO() *vdso {
	image, size := auxValue(atSysinfoEhdr), uintptr(os.Getpagesize())
	v := new(vdso)
	for count := uintptr(1); image != 0 && count <= maxPages; count++ {
		page := image - count*size
		l, ok := layoutOf(page)
		if !ok {
			continue
		}
		v.mono, v.raw = l.records(pointerTo(page))
		// In a time namespace, the first page is the one with its offsets.
		first := page
		for more := count + 1; more <= maxPages && first == page; more++ {
			if v.takeOffsets(l, image-more*size) {
				first = image - more*size
			}
		}
		for other := first + size; other < image; other += size {
			v.between = append(v.between, other)
		}
		if !v.explainsMonotonic() {
			return nil
		}
		v.mode.Store(unproven)
		v.learn()
		return v
	}
	return nil
}

// takeOffsets takes a time namespace's offsets from the page, if it has them.
func (v *vdso) takeOffsets(l layout, page uintptr) bool {
	var start pageStart
	mono, _ := l.records(unsafe.Pointer(&start))
	if !start.copyOf(page) || mono.head.seq != 1 || mono.head.mode != vdsoTimens {
		return false
	}
	v.offsets[Monotonic] = mono.tail.times[clockIDs[Monotonic]].coarse()
	v.offsets[Boottime] = mono.tail.times[clockIDs[Boottime]].coarse()
	v.offsets[Raw] = v.offsets[Monotonic]
	return true
}

// explainsMonotonic shows that no time namespace was missed, and none was imagined.
func (v *vdso) explainsMonotonic() bool {
	times := &v.mono.tail.times
	for i := 0; i < proofTries; i++ {
		if v.wallOffset() == times[realtimeCoarse].coarse()-times[monotonicCoarse].coarse() {
			return true
		}
	}
	return false
}

// agrees reports whether each clock lies between two answers of the system call.
func (v *vdso) agrees() bool {
	var before [TAI + 1]uint64
	for d := Raw; d <= TAI; d++ {
		before[d] = v.ask(d)
	}
	now, _, o := v.tryCopy()
	for d := Raw; d <= TAI && o == done; d++ {
		if now.ns[d] < before[d] || now.ns[d] > v.ask(d) {
			return false
		}
	}
	return o == done
}

// prove returns the hypervisor's record, if the mode needs one. Each page between
// the first one and the vDSO may be that.
func (v *vdso) prove(mode uint32) (hypervisor unsafe.Pointer, ok bool) {
	trial := &vdso{raw: v.raw, mono: v.mono, offsets: v.offsets, hypervisor: v.hypervisor}
	trial.mode.Store(mode)
	isKnown := mode == vdsoNative || v.hypervisor[mode&1] != nil
	for i := 0; i < proofTries; i++ {
		if isKnown && trial.agrees() {
			return nil, true
		}
		for n := 0; !isKnown && n < len(v.between); n++ {
			trial.hypervisor[mode&1] = pointerTo(v.between[n])
			if copySafely(make([]byte, 1), v.between[n]) && trial.agrees() {
				return trial.hypervisor[mode&1], true
			}
		}
	}
	return nil, false
}

// learn tries to prove the kernel's present counter, if that is a new one.
func (v *vdso) learn() {
	mode := atomic.LoadUint32(&v.raw.head.mode)
	if mode == 0 || mode > lastVDSOMode || mode == v.mode.Load() {
		return
	}
	v.learning.Lock()
	defer v.learning.Unlock()
	// A counter that cannot be proven must not make every read search.
	if mode == v.mode.Load() || time.Since(v.failed) < time.Second {
		return
	}
	hypervisor, ok := v.prove(mode)
	if !ok {
		v.failed = time.Now()
		return
	}
	// Nobody has read this yet, and whoever sees the mode finds it.
	if hypervisor != nil {
		v.hypervisor[mode&1] = hypervisor
	}
	v.mode.Store(mode)
}
