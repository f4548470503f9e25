//go:build (amd64 || arm64) && !purego

package execmem

import "unsafe"

func call(code uintptr, argument unsafe.Pointer)

// flush makes instruction fetches see what has been written.
func flush(start unsafe.Pointer, size int)

// Supported says whether this build can call generated code.
const Supported = true
