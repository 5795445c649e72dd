// SPDX-License-Identifier: GPL-2.0-only

//go:build go1.23

package main

import (
	"iter"
	"slices"
)

func init() {
	pull = func() {
		next, stop := iter.Pull(slices.Values([]int{1, 2}))
		defer stop()
		next()
		next()
	}
}
