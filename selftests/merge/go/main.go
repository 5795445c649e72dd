// SPDX-License-Identifier: GPL-2.0-only

// Write a trace with every kind of event that an ordinary program causes. It has
// two generations, and a task and a region that are in both.
package main

import (
	"context"
	"flag"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"syscall"
	"time"
)

var (
	rounds  = flag.Int("rounds", 3, "how many jobs each worker does")
	padding = flag.Int("padding", 0, "how many bytes to add to each log message")
	kept    [][]byte
)

// Recent runtimes switch goroutines directly for iter.Pull; see pull.go.
var pull = func() {}

func worker(ctx context.Context, jobs <-chan int, lock *sync.Mutex, done *sync.WaitGroup) {
	defer done.Done()
	for range jobs {
		ctx, task := trace.NewTask(ctx, "job")
		trace.WithRegion(ctx, "allocate", func() {
			lock.Lock()
			defer lock.Unlock()
			kept = append(kept[len(kept)/2:], make([]byte, 3<<20 / *rounds))
			trace.Log(ctx, "heap", "grown"+strings.Repeat("!", *padding))
		})
		task.End()
	}
}

// spin uses this much CPU time.
func spin(d time.Duration) {
	used := func() int64 {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			log.Fatal(err)
		}
		return usage.Utime.Nano()
	}
	for end := used() + d.Nanoseconds(); used() < end; {
		for start := time.Now(); time.Since(start) < d/4; {
		}
	}
}

func main() {
	flag.Parse()
	// This goroutine waits from before the trace until after it.
	go func() { select {} }()
	time.Sleep(time.Millisecond)
	if err := trace.Start(os.Stdout); err != nil {
		log.Fatal(err)
	}
	defer trace.Stop()
	ctx, task := trace.NewTask(context.Background(), "run")
	defer task.End()
	defer trace.StartRegion(ctx, "whole").End()

	var lock sync.Mutex
	var done sync.WaitGroup
	jobs := make(chan int)
	for i := 0; i < 3; i++ {
		done.Add(1)
		go worker(ctx, jobs, &lock, &done)
	}
	for i := 0; i < 3**rounds; i++ {
		jobs <- i
	}
	close(jobs)
	done.Wait()
	pull()
	runtime.Gosched()

	if err := pprof.StartCPUProfile(io.Discard); err != nil {
		log.Fatal(err)
	}
	spin(60 * time.Millisecond)
	pprof.StopCPUProfile()
	// This call lasts into the next generation.
	pause := syscall.Timespec{Sec: 1, Nsec: 1e8}
	for syscall.Nanosleep(&pause, &pause) != nil {
	}
}
