// SPDX-License-Identifier: MIT

//go:build !go1.21 || !(amd64 || arm64)

package rawclock

import (
	"encoding/binary"
	"os"
)

// auxv is the process's auxiliary vector, as pairs of a type and a value. It is
// empty without /proc.
func auxv() (words []uintptr) {
	bytes, _ := os.ReadFile("/proc/self/auxv")
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		words = append(words, uintptr(binary.LittleEndian.Uint64(bytes)))
	}
	return words
}
