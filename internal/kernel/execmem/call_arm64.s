//go:build !purego

#include "textflag.h"

TEXT ·call(SB), NOSPLIT|NOFRAME, $0-16
	MOVD code+0(FP), R1
	MOVD argument+8(FP), R0
	JMP  (R1)

// The step is the smallest cache line that the architecture allows.
TEXT ·flush(SB), NOSPLIT|NOFRAME, $0-16
	MOVD start+0(FP), R0
	MOVD size+8(FP), R1
	ADD  R0, R1
	MOVD R0, R2

clean:
	DC   CVAU, R2
	ADD  $16, R2
	CMP  R1, R2
	BLO  clean
	DSB  $11

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $16, R0
	CMP  R1, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET
