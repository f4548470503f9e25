//go:build !purego

package kernel

func compactVectors(dst, src []float64) (read, kept int) {
	read = len(src) &^ 7
	if read == 0 || Default() != AVX512 {
		return 0, 0
	}
	return read, compactAVX512(&dst[0], &src[0], read)
}

//go:noescape
func compactAVX512(dst, src *float64, n int) int
