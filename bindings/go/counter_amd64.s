// SPDX-License-Identifier: MIT

#include "textflag.h"

// func counter(ordered bool) uint64
TEXT ·counter(SB), NOSPLIT, $0-16
	CMPB	ordered+0(FP), $0
	JEQ	read
	// A page names the TSC only on a CPU where LFENCE orders RDTSC.
	LFENCE
read:
	RDTSC
	SHLQ	$32, DX
	ORQ	DX, AX
	MOVQ	AX, ret+8(FP)
	RET

// func relax()
TEXT ·relax(SB), NOSPLIT, $0-0
	PAUSE
	RET
