package vector

import "unsafe"

// Large returns n zeros, in huge pages where the system has them. A large chain is read at random,
// and with small pages much of the time goes in faults and in translating addresses.
func Large[T int32 | int | float64](n int) []T {
	const hugePage = 2 << 20
	xs := make([]T, n)
	if size := n * int(unsafe.Sizeof(xs[0])); size >= 2*hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&xs[0])), size))
	}
	return xs
}
