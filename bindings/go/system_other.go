// SPDX-License-Identifier: MIT

//go:build !linux || !(amd64 || arm64)

package rawclock

import "os"

// On this system no Clock can be opened. Lines that were stored still convert.

func attach(string, bool) (*Clock, error) { return nil, ErrPlatform }
func newClock(kind) (*Clock, error)       { return nil, ErrPlatform }
func (*Clock) blank() error               { return ErrPlatform }
func openFile(string) (*os.File, error)   { return nil, ErrPlatform }
func localTime(int) (uint64, error)       { return 0, ErrPlatform }
func copySafely([]byte, uintptr) bool     { return false }
