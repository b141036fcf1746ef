#include "go_asm.h"
#include "textflag.h"

// LOAD puts probe i's tables in low and high, and text+offset in base.
#define LOAD(i, low, high, base) \
	VBROADCASTI128 (i*probe__size+probe_low)(DI), low   \
	VBROADCASTI128 (i*probe__size+probe_high)(DI), high \
	MOVQ           (i*probe__size+probe_offset)(DI), base \
	ADDQ           SI, base

// PROBE leaves in out the buckets that accept each of the 32 bytes at base+AX.
#define PROBE(low, high, base, out) \
	VMOVDQU (base)(AX*1), out \
	VPSRLW  $4, out, Y10      \
	VPAND   Y6, out, out      \
	VPAND   Y6, Y10, Y10      \
	VPSHUFB out, low, out     \
	VPSHUFB Y10, high, Y10    \
	VPAND   Y10, out, out

// func skipVectors(p *[probes]probe, text *byte, n int) int
TEXT ·skipVectors(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ n+16(FP), CX
	LOAD(0, Y0, Y1, R8)
	LOAD(1, Y2, Y3, R9)
	LOAD(2, Y4, Y5, R10)
	MOVL         $0x0f, AX
	VMOVD        AX, X6
	VPBROADCASTB X6, Y6         // nibble mask
	VPXOR        Y7, Y7, Y7
	LEAQ         -32(CX), DX    // where the last vector starts
	XORQ         AX, AX

loop:
	PROBE(Y0, Y1, R8, Y8)
	PROBE(Y2, Y3, R9, Y9)
	VPAND     Y9, Y8, Y8
	PROBE(Y4, Y5, R10, Y9)
	VPAND     Y9, Y8, Y8
	VPCMPEQB  Y7, Y8, Y8
	VPMOVMSKB Y8, BX
	XORL      $-1, BX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, DX
	JLE       loop
	CMPQ      AX, CX
	JEQ       done
	MOVQ      DX, AX // the last vector overlaps positions that have already failed
	JMP       loop

found:
	BSFL BX, BX
	ADDQ BX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+24(FP)
	RET
