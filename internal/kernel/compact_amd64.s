//go:build !purego

#include "textflag.h"

TEXT ·compactAVX512(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	XORQ AX, AX

loop:
	VMOVUPD       (SI), Z0
	VCMPPD        $0, Z0, Z0, K1
	VCOMPRESSPD   Z0, K1, Z0
	VMOVUPD       Z0, (DI)(AX*8)
	KMOVB         K1, DX
	POPCNTL       DX, DX
	ADDQ          DX, AX
	ADDQ          $64, SI
	SUBQ          $8, CX
	JNZ           loop
	VZEROUPPER
	MOVQ          AX, ret+24(FP)
	RET
