// SPDX-License-Identifier: GPL-2.0-only

// Write a trace of three generations. Each log event in it holds the wall
// clock just before the event, and the next one the wall clock after it.
package main

import (
	"context"
	"log"
	"os"
	"runtime/trace"
	"strconv"
	"time"
)

func main() {
	if err := trace.Start(os.Stdout); err != nil {
		log.Fatal(err)
	}
	for i := 0; i < 8; i++ {
		for _, category := range []string{"before", "after"} {
			now := strconv.FormatInt(time.Now().UnixNano(), 10)
			trace.Log(context.Background(), category, now)
		}
		time.Sleep(300 * time.Millisecond)
	}
	trace.Stop()
}
