// SPDX-License-Identifier: MIT

package rawclock

import (
	"encoding/binary"
	"os"
)

const (
	modeNative = 0x401 // the architected timer
	fileSize   = blockSize
)

// hasECV is set if the CPU has FEAT_ECV, whose timer register needs no barrier.
// The assembly reads it.
var hasECV = func() bool {
	const atHWCap2, hwcap2ECV = 26, 1 << 19

	// Without /proc the barrier is used, which is right on every CPU.
	vector, _ := os.ReadFile("/proc/self/auxv")
	for ; len(vector) >= 16; vector = vector[16:] {
		if binary.LittleEndian.Uint64(vector) == atHWCap2 {
			return binary.LittleEndian.Uint64(vector[8:])&hwcap2ECV != 0
		}
	}
	return false
}()

// counter reads the timer; if ordered is set, after all earlier instructions.
func counter(ordered bool) uint64

// relax is a pause in a retry loop.
func relax()

// hypervisorCounter fails, because arm64 has no counter but the timer.
func hypervisorCounter(*page, uint32, bool) (uint64, outcome) { return 0, unusable }
