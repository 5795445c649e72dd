// SPDX-License-Identifier: MIT

//go:build !amd64 && !arm64

package rawclock

import "unsafe"

// No page can be opened on this architecture, so nothing calls these.

const (
	modeNative   = 0x001
	lastVDSOMode = 0
)

func counter(bool) uint64                                          { return 0 }
func relax()                                                       {}
func hypervisorCounter(*page, uint32, bool) (uint64, outcome)      { return 0, unusable }
func recordCounter(unsafe.Pointer, uint32, bool) (uint64, outcome) { return 0, unusable }
