//go:build !purego

#include "textflag.h"

// FILL sets each byte of an X register to the one in R8.
#define FILL(X) \
	MOVQ      R8, X \
	PUNPCKLBW X, X  \
	PUNPCKLBW X, X  \
	PSHUFL    $0, X, X

// func skipToPair(s string, first, second byte) int
// It compares 16 bytes with the 16 that start one later, and so stops once fewer than 17 are left.
// SI is the text, AX the offset in it, and DX the last offset with 17 bytes left.
TEXT ·skipToPair(SB), NOSPLIT, $0-32
	MOVQ    s_base+0(FP), SI
	MOVQ    s_len+8(FP), DX
	SUBQ    $17, DX
	XORL    AX, AX
	MOVBLZX first+16(FP), R8
	FILL(X5)
	MOVBLZX second+17(FP), R8
	FILL(X6)
	JMP     check

block:
	MOVOU    (SI)(AX*1), X0
	MOVOU    1(SI)(AX*1), X1
	PCMPEQB  X5, X0
	PCMPEQB  X6, X1
	PAND     X1, X0
	PMOVMSKB X0, BX
	TESTL    BX, BX
	JNZ      found
	ADDQ     $16, AX

check:
	CMPQ AX, DX
	JLE  block
	MOVQ AX, ret+24(FP)
	RET

found:
	BSFL BX, BX
	ADDQ BX, AX
	MOVQ AX, ret+24(FP)
	RET
