package kernel

import (
	"slices"
	"sync"
)

// A workspace is the memory that generating code needs. Allocating it anew would take longer than
// compiling a small kernel does.
type workspace struct {
	wide   []instr
	first  []ref
	values []location
	after  [][3]ref
	reads  map[place]ref
	places map[uint64]int
	code   []byte
}

var workspaces = sync.Pool{New: func() any { return &workspace{reads: map[place]ref{}, places: map[uint64]int{}} }}

// resize returns n items of the memory, which may hold anything.
func resize[T instr | ref | location | [3]ref](memory *[]T, n int) []T {
	*memory = slices.Grow((*memory)[:0], n)[:n]
	return *memory
}
