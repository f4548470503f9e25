//go:build !purego

#include "textflag.h"

TEXT ·call(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ code+0(FP), AX
	MOVQ argument+8(FP), DI
	JMP  AX

// x86 keeps its instruction cache coherent by itself.
TEXT ·flush(SB), NOSPLIT|NOFRAME, $0-16
	RET
