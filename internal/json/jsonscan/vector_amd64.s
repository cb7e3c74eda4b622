//go:build !purego

#include "textflag.h"

// vector.go says what these do. Each compares 16 bytes with the 16 that start one later, and so stops once fewer than 17 are left.
// SI is the text, AX the offset in it, and DX the last offset with 17 bytes left.

// FILL sets each byte of an X register to the one in R8.
#define FILL(X) \
	MOVQ      R8, X \
	PUNPCKLBW X, X  \
	PUNPCKLBW X, X  \
	PSHUFL    $0, X, X

#define START(base, length) \
	MOVQ base, SI   \
	MOVQ length, DX \
	SUBQ $17, DX    \
	XORL AX, AX

// func skipQuotes(s string) int
TEXT ·skipQuotes(SB), NOSPLIT, $0-24
	START(s_base+0(FP), s_len+8(FP))
	MOVL $0x5C, R8
	FILL(X5)       // backslashes
	MOVL $0x22, R8
	FILL(X6)       // quotes
	MOVL $0x1F, R8
	FILL(X7)       // the last control byte
	JMP  check

block:
	MOVOU    (SI)(AX*1), X0
	MOVOU    1(SI)(AX*1), X1
	MOVO     X0, X2
	PMAXUB   X7, X2
	PCMPEQB  X7, X2          // is a control byte
	PCMPEQB  X5, X0          // is a backslash
	PCMPEQB  X6, X1          // comes before a quote
	PXOR     X1, X0
	POR      X2, X0
	PMOVMSKB X0, BX
	TESTL    BX, BX
	JNZ      found
	ADDQ     $16, AX

check:
	CMPQ AX, DX
	JLE  block
	MOVQ AX, ret+16(FP)
	RET

found:
	BSFL BX, BX
	ADDQ BX, AX
	MOVQ AX, ret+16(FP)
	RET

// HALF writes the low word of X0 at DI, without the bytes that the low bits of BX name, and moves DI past it.
#define HALF \
	MOVBLZX BX, CX         \
	MOVQ    (R9)(CX*8), X3 \
	MOVO    X0, X1         \
	PSHUFB  X3, X1         \
	MOVQ    X1, (DI)       \
	XORL    $0xFF, CX      \
	POPCNTL CX, CX         \
	ADDQ    CX, DI

// func unescapeQuotesByShuffle(dst []byte, body string, shuffles *[256][8]byte) (read, written int)
// DI is where the next byte goes. That is never further into dst than AX is into body.
TEXT ·unescapeQuotesByShuffle(SB), NOSPLIT, $0-64
	START(body_base+24(FP), body_len+32(FP))
	MOVQ dst_base+0(FP), DI
	MOVQ shuffles+40(FP), R9
	MOVL $0x5C, R8
	FILL(X5)                 // backslashes
	MOVL $0x22, R8
	FILL(X6)                 // quotes
	JMP  check

block:
	MOVOU    (SI)(AX*1), X0
	MOVOU    1(SI)(AX*1), X1
	MOVO     X0, X2
	PCMPEQB  X5, X2          // is a backslash
	PCMPEQB  X6, X1          // comes before a quote
	PANDN    X2, X1
	PMOVMSKB X2, BX          // the bytes to drop
	PMOVMSKB X1, CX          // the other escapes
	TESTL    CX, CX
	JZ       whole

	// Drop the first of those and all after it too, and make this block the last.
	BSFL CX, R8
	LEAQ -16(AX)(R8*1), AX
	MOVQ $-1, DX
	ORL  CX, BX
	NEGL CX
	ORL  CX, BX

whole:
	HALF
	SHRL   $8, BX
	PSRLDQ $8, X0
	HALF
	ADDQ   $16, AX

check:
	CMPQ AX, DX
	JLE  block
	MOVQ AX, read+48(FP)
	SUBQ dst_base+0(FP), DI
	MOVQ DI, written+56(FP)
	RET
