// SPDX-License-Identifier: GPL-2.0-only

// The Go reader beside time.Since. The script run describes the output.
package main

import (
	"fmt"
	"log"
	"time"

	"rawclock.io/rawclock"
)

const rounds, calls = 201, 20000

var sink uint64

func main() {
	clock, err := rawclock.Open()
	if err != nil {
		log.Fatal(err)
	}
	for round := 0; round < rounds; round++ {
		start := time.Now()
		for i := 0; i < calls; i++ {
			if sink, err = clock.Now(); err != nil {
				log.Fatal(err)
			}
		}
		ours := time.Since(start)
		for i := 0; i < calls; i++ {
			sink = uint64(time.Since(start))
		}
		fmt.Println(float64(ours)/calls, float64(time.Since(start)-ours)/calls)
	}
}
