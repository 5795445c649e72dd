// SPDX-License-Identifier: MIT

package rawclock

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

const (
	modeNative  = 0x101 // the TSC
	modePVClock = 0x201 // kvm-clock and Xen
	modeHVClock = 0x301 // the Hyper-V TSC page

	pvclockOffset = 4096
	hvclockOffset = 8192
	fileSize      = 12288

	vdsoPVClock  = 2
	lastVDSOMode = 3 // Hyper-V
)

type pvclock struct {
	version, _ uint32
	tsc, ns    uint64
	mult       uint32
	bytes      uint32 // the signed shift, and then the flags
}

// The record is the first virtual CPU's. This flag says that it holds for all.
const pvclockStable = 1 << 8

type hvclock struct {
	sequence, _   uint32
	scale, offset uint64
}

// counter reads the TSC; if ordered is set, after all earlier instructions.
func counter(ordered bool) uint64

// relax is a pause in a retry loop.
func relax()

// hypervisorCounter reads a counter that a hypervisor derives from the TSC.
func hypervisorCounter(p *page, mode uint32, ordered bool) (uint64, outcome) {
	switch mode {
	case modePVClock:
		return (*pvclock)(unsafe.Add(unsafe.Pointer(p), pvclockOffset)).read(ordered)
	case modeHVClock:
		return (*hvclock)(unsafe.Add(unsafe.Pointer(p), hvclockOffset)).read(ordered)
	}
	return 0, unusable
}

// recordCounter is the same for a clock mode of the vDSO, and the hypervisor's record.
func recordCounter(record unsafe.Pointer, mode uint32, ordered bool) (uint64, outcome) {
	if mode == vdsoPVClock {
		return (*pvclock)(record).read(ordered)
	}
	return (*hvclock)(record).read(ordered)
}

func (pv *pvclock) read(ordered bool) (uint64, outcome) {
	begin := atomic.LoadUint32(&pv.version)
	delta := counter(ordered) - atomic.LoadUint64(&pv.tsc)
	ns, mult := atomic.LoadUint64(&pv.ns), atomic.LoadUint32(&pv.mult)
	bytes := atomic.LoadUint32(&pv.bytes)
	if atomic.LoadUint32(&pv.version) != begin&^1 {
		return 0, again
	}
	// Before the record's timestamp, some kernels clamp and others wrap.
	if bytes&pvclockStable == 0 || int64(delta) < 0 {
		return 0, unusable
	}
	if shift := int8(bytes); shift < 0 {
		delta >>= -shift & 63
	} else {
		delta <<= shift & 63
	}
	scaled, _ := bits.Mul64(delta, uint64(mult)<<32)
	return ns + scaled, done
}

func (hv *hvclock) read(ordered bool) (uint64, outcome) {
	begin := atomic.LoadUint32(&hv.sequence)
	if begin == 0 {
		return 0, unusable
	}
	scaled, _ := bits.Mul64(counter(ordered), atomic.LoadUint64(&hv.scale))
	offset := atomic.LoadUint64(&hv.offset)
	if atomic.LoadUint32(&hv.sequence) != begin {
		return 0, again
	}
	return offset + scaled, done
}
