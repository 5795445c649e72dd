// SPDX-License-Identifier: MIT

#include "textflag.h"

#define ISHLD $9

// func counter(ordered bool) uint64
TEXT ·counter(SB), NOSPLIT, $0-16
	// Earlier loads, the seqcount's among them, complete before the read.
	DMB	ISHLD
	MOVBU	ordered+0(FP), R0
	CBZ	R0, plain
	MOVBU	·hasECV(SB), R0
	CBZ	R0, barrier
	WORD	$0xd53be0c0 // MRS CNTVCTSS_EL0, R0
	B	anchor
barrier:
	ISB	$15
plain:
	MRS	CNTVCT_EL0, R0
anchor:
	// Barriers order loads, not system registers. A load whose address depends
	// on the counter keeps it ahead of the second look at the seqcount.
	EOR	R0, R0, R1
	MOVD	(RSP)(R1), R1
	DMB	ISHLD
	MOVD	R0, ret+8(FP)
	RET

// func relax()
TEXT ·relax(SB), NOSPLIT, $0-0
	YIELD
	RET
