// SPDX-License-Identifier: MIT

package rawclock

import "unsafe"

const (
	modeNative = 0x401 // the architected timer
	fileSize   = blockSize

	lastVDSOMode = 2 // the timer again, but not for 32-bit programs

	atHWCap2, hwcap2ECV = 26, 1 << 19
)

// hasECV is set if the CPU has FEAT_ECV, whose timer register needs no barrier.
// The assembly reads it.
var hasECV = auxValue(atHWCap2)&hwcap2ECV != 0

// counter reads the timer; if ordered is set, after all earlier instructions.
func counter(ordered bool) uint64

// relax is a pause in a retry loop.
func relax()

// hypervisorCounter fails, because arm64 has no counter but the timer.
func hypervisorCounter(*page, uint32, bool) (uint64, outcome) { return 0, unusable }

// recordCounter reads the counter of the vDSO's other mode.
func recordCounter(_ unsafe.Pointer, _ uint32, ordered bool) (uint64, outcome) {
	return counter(ordered), done
}
