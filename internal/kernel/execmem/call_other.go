//go:build !(amd64 || arm64) || purego

package execmem

import "unsafe"

func call(uintptr, unsafe.Pointer) { panic("execmem: this build runs no generated code") }

func flush(unsafe.Pointer, int) {}

// Supported says whether this build can call generated code.
const Supported = false
