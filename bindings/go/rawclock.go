// SPDX-License-Identifier: MIT

// Package rawclock reads the host's CLOCK_MONOTONIC_RAW at the cost of the
// hardware counter, even inside a container or a gVisor sandbox.
//
// It maps the page, a read-only file that the rawclock kernel module or
// "rawclock serve" keeps up to date. The page's line is the formula from the
// counter to raw time. The line changes at a clocksource switch or a resume,
// and each unbroken line is a generation. A snapshot is every clock at one
// counter value. All times are nanoseconds.
//
// The package follows rawclock's specification.md. It needs no cgo and no
// library, and runs on Linux on amd64 and arm64. On any other system it compiles,
// and Open fails with ErrPlatform.
package rawclock

import "errors"

// A Domain is one of the host's clocks.
type Domain uint

// The first five domains are the POSIX clocks, outside any time namespace.
const (
	Raw Domain = iota
	Monotonic
	Boottime
	Realtime
	TAI
	Perf   // an estimate of perf's default clock
	Ftrace // an estimate of ftrace's default clock
)

// A DomainValue is a Domain. Clock.Time takes this and not the Domain itself, so
// that it does not compile with an untyped number. The system's clock ids are such
// numbers, and stand for other clocks: unix.CLOCK_MONOTONIC_RAW would be TAI.
type DomainValue interface{ isDomain() }

func (Domain) isDomain() {}

func domainOf(value DomainValue) Domain {
	if d, ok := value.(Domain); ok {
		return d
	}
	return Ftrace + 1
}

// A Source says where a read of the raw clock gets its time.
type Source string

// A Clock may change between the first two sources, which give the same time,
// but never to or from another.
const (
	SourceCounter Source = "counter" // the host's time, with no system call
	SourceSyscall Source = "syscall" // the host's time, by one system call
	SourceAlias   Source = "alias"   // module disabled: the local CLOCK_MONOTONIC
	SourceSystem  Source = "system"  // no page: the local CLOCK_MONOTONIC_RAW
	SourceSaved   Source = "saved"   // the line of a saved copy of a page
)

// These errors may be wrapped, so test for them with errors.Is. A missing page
// gives fs.ErrNotExist, and a closed Clock gives fs.ErrClosed.
var (
	ErrNotPage     = errors.New("not a whole rawclock page")
	ErrVersion     = errors.New("the rawclock page has an incompatible version")
	ErrDamaged     = errors.New("the rawclock page holds absurd clock parameters")
	ErrSaved       = errors.New("a saved copy of a rawclock page, not the live clock")
	ErrStuck       = errors.New("the saved rawclock page is stuck in the middle of an update")
	ErrUnreachable = errors.New("the rawclock module's file cannot be reached")
	ErrExpired     = errors.New("the page's lease has ended, because 'rawclock serve' has stopped")
	ErrNoTime      = errors.New("'rawclock serve' cannot read the kernel's clock now; 'rawclock status' tells why")
	ErrUnsupported = errors.New("the rawclock page does not offer this")
	ErrOwner       = errors.New("another user owns the rawclock page or its folder, or may write the page")
	ErrPlatform    = errors.New("rawclock needs Linux on amd64 or arm64")
	ErrDomain      = errors.New("unknown rawclock domain")
)
