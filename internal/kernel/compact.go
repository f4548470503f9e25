package kernel

// Compact copies to dst the numbers of src that are not NaN, in order, and returns their count.
// It may overwrite all of dst[:len(src)]. The two may start at the same place.
func Compact(dst, src []float64) int {
	dst = dst[:len(src)]
	read, kept := compactVectors(dst, src)
	for _, x := range src[read:] {
		dst[kept] = x
		if bitsOf(x)<<1 <= 0x7ff<<53 {
			kept++
		}
	}
	return kept
}
