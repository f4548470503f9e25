// Package execmem holds generated code. Its pages are written, then made executable, never both.
package execmem

import (
	"runtime"
	"unsafe"
)

// A Text is executable memory. It is released once it is unreachable.
type Text struct{ start uintptr }

// New returns a copy of the code that can be run, or the system's refusal.
func New(code []byte) (*Text, error) {
	memory, err := allocate(len(code))
	if err != nil {
		return nil, err
	}
	copy(memory, code)
	if err := seal(memory); err != nil {
		release(memory)
		return nil, err
	}
	t := &Text{uintptr(unsafe.Pointer(&memory[0]))}
	runtime.AddCleanup(t, release, memory)
	return t, nil
}

// Call runs the code at an offset, with the argument in the first register of the C convention
// of Unix: rdi or x0. The code must keep off the stack.
func (t *Text) Call(offset int, argument unsafe.Pointer) {
	call(t.start+uintptr(offset), argument)
	runtime.KeepAlive(t)
}
