// SPDX-License-Identifier: GPL-2.0-only

// Leave numbered steps in six kinds of trace, in turn and on one thread. Each kind
// has its own clock. The files go into the current directory.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/trace"
	"syscall"
	"time"
	"unsafe"
)

const rounds = 20

// This is longer than the error of any of the conversions.
const pause = 20 * time.Microsecond

// An export of Nsight Systems with NVTX marks, for sqlite3 to build.
const nsysHead = `CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs, systemClockNs);
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
CREATE TABLE NVTX_EVENTS (start, end, eventType, text, textId, globalTid);
INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (%d, %d);
`

func monotonic() int64 {
	const clockMonotonic = 1
	var now syscall.Timespec

	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clockMonotonic, uintptr(unsafe.Pointer(&now)), 0)
	return now.Nano()
}

// The wall clock, and the monotonic clock at the same moment.
func sessionStart() (int64, int64) {
	for {
		before := monotonic()
		wall := time.Now().UnixNano()
		if after := monotonic(); after-before < int64(pause) {
			return wall, (before + after) / 2
		}
	}
}

func create(name string) *os.File {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	return file
}

func main() {
	runtime.LockOSThread()
	pid, tid := os.Getpid(), syscall.Gettid()
	appLog, chrome, nsys := create("app.log"), create("chrome.json"), create("nsys.sql")
	marker := create("/sys/kernel/tracing/trace_marker")
	wall, start := sessionStart()

	kinds := []func(step int){
		func(step int) {
			fmt.Fprintf(appLog, "%s step-%d\n", time.Now().Format("2006-01-02T15:04:05.000000000Z07:00"), step)
		},
		func(step int) {
			// perf records the argument of this call.
			syscall.RawSyscall(syscall.SYS_GETPGID, uintptr(step), 0, 0)
		},
		func(step int) {
			fmt.Fprintf(marker, "step-%d\n", step)
		},
		func(step int) {
			trace.WithRegion(context.Background(), fmt.Sprint("step-", step), func() {})
		},
		func(step int) {
			fmt.Fprintf(chrome, `{"ph": "i", "name": "step-%d", "ts": %de-3, "pid": %d, "tid": %d},`+"\n",
				step, monotonic(), pid, tid)
		},
		func(step int) {
			fmt.Fprintf(nsys, "INSERT INTO NVTX_EVENTS VALUES (%d, NULL, 34, 'step-%d', NULL, %d);\n",
				monotonic()-start, step, pid<<24|tid)
		},
	}

	fmt.Fprintln(chrome, "[")
	fmt.Fprintf(nsys, nsysHead, wall, start)
	if err := trace.Start(create("go.trace")); err != nil {
		log.Fatal(err)
	}
	for step := 0; step < rounds*len(kinds); step++ {
		// Each round starts with another kind, and every second one runs backwards.
		round, turn := step/len(kinds), step%len(kinds)
		if round%2 == 1 {
			turn = len(kinds) - 1 - turn
		}
		kinds[(round/2+turn)%len(kinds)](step)
		for begin := time.Now(); time.Since(begin) < pause; {
		}
	}
	trace.Stop()
}
