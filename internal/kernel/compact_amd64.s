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

TEXT ·compactAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ orders+24(FP), R8
	XORQ AX, AX

loop:
	VMOVUPD       (SI), Y0
	VCMPPD        $0, Y0, Y0, Y1
	VMOVMSKPD     Y1, DX
	POPCNTL       DX, BX
	SHLQ          $5, DX
	VMOVDQU       (R8)(DX*1), Y1
	VPERMPS       Y0, Y1, Y0
	VMOVUPD       Y0, (DI)(AX*8)
	ADDQ          BX, AX
	ADDQ          $32, SI
	SUBQ          $4, CX
	JNZ           loop
	VZEROUPPER
	MOVQ          AX, ret+32(FP)
	RET
