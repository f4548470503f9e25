//go:build !purego

package kernel

func compactVectors(dst, src []float64) (read, kept int) {
	read = len(src) &^ 7
	switch {
	case read == 0:
	case Default() == AVX512:
		return read, compactAVX512(&dst[0], &src[0], read)
	case Default() == AVX2:
		return read, compactAVX2(&dst[0], &src[0], read, &compactOrders)
	}
	return 0, 0
}

// compactOrders holds, for each set of four lanes, the halves of those lanes in order.
var compactOrders = func() (orders [16][8]uint32) {
	for set := range orders {
		order := orders[set][:0]
		for half := range uint32(8) {
			if set>>(half/2)&1 != 0 {
				order = append(order, half)
			}
		}
	}
	return orders
}()

//go:noescape
func compactAVX512(dst, src *float64, n int) int

//go:noescape
func compactAVX2(dst, src *float64, n int, orders *[16][8]uint32) int
