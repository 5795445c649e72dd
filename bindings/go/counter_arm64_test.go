// SPDX-License-Identifier: MIT

//go:build linux

package rawclock

import "testing"

func TestLiveECVIsUsedIfTheCPUHasIt(t *testing.T) {
	want := false
	for _, word := range words(t, "/proc/cpuinfo") {
		want = want || word == "ecv"
	}
	if hasECV != want {
		t.Errorf("hasECV is %t", hasECV)
	}
}
