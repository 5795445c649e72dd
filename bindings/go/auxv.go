// SPDX-License-Identifier: MIT

//go:build go1.21 && (amd64 || arm64)

package rawclock

import _ "unsafe" // for go:linkname

// auxv is the process's auxiliary vector, as pairs of a type and a value. The
// runtime keeps this function for packages such as golang.org/x/sys/cpu.
//
//go:linkname auxv runtime.getAuxv
func auxv() []uintptr
