package markov

import (
	"math/bits"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// aliases holds an alias table for each row (Walker, 1977): equal slots, each split between two
// states at a threshold.
//
// Each step waits for the last one's slot to load, so slots are packed to stay in the cache: two
// states, and above them as many of the threshold's first bits as fit.
type aliases[S uint32 | uint64] struct {
	start      []int
	slots      []S
	thresholds []uint64 // in full, out of 2⁶³
	stateBits  uint
	dropped    uint // bits of a threshold that its slot has no room for
}

func newAliases[S uint32 | uint64](m *sparse.Matrix) *aliases[S] {
	a := &aliases[S]{start: m.Start, slots: make([]S, len(m.To)), thresholds: make([]uint64, len(m.To)), stateBits: uint(bits.Len(uint(m.Len())))}
	a.dropped = 63 - (uint(bits.Len64(uint64(^S(0)))) - 2*a.stateBits)
	var shares []float64
	var order []int32 // the light entries from the front, and the heavy ones from the back
	for i := range m.Len() {
		to, p := m.Row(i)
		slots, thresholds, total := a.slots[m.Start[i]:m.Start[i+1]], a.thresholds[m.Start[i]:m.Start[i+1]], 0.0
		for _, x := range p {
			total += x
		}
		shares, order = append(shares[:0], p...), append(order[:0], to...)
		light, heavy, scale := 0, len(to)-1, float64(len(to))/total
		for k, j := range to {
			shares[k] *= scale
			slots[k], order[light], order[heavy] = a.pack(0, j, j), int32(k), int32(k)
			isLight := 0
			if shares[k] < 1 {
				isLight = 1
			}
			light, heavy = light+isLight, heavy+isLight-1
		}
		// Each light entry is topped up from a heavy one, which may then be next in their queue.
		for next := 0; next < light && light < len(to); next++ {
			k, donor := order[next], order[light]
			thresholds[k] = uint64(int64(shares[k] * 0x1p63))
			slots[k] = a.pack(thresholds[k], to[k], to[donor])
			if shares[donor] = (shares[donor] + shares[k]) - 1; shares[donor] < 1 {
				light++
			}
		}
	}
	return a
}

func (a *aliases[S]) pack(threshold uint64, below, above int32) S {
	return S((threshold>>(a.dropped&63)<<(a.stateBits&63)|uint64(below))<<(a.stateBits&63) | uint64(above))
}

// step returns the state that follows one, given 64 random bits.
func (a *aliases[S]) step(state int32, word uint64) int32 {
	first := a.start[state]
	k, rest := bits.Mul64(word, uint64(a.start[state+1]-first))
	slot := uint64(a.slots[first+int(k)])
	gap := rest>>1>>(a.dropped&63) - slot>>(2*a.stateBits&63)
	if gap == 0 {
		gap = rest>>1 - a.thresholds[first+int(k)]
	}
	return int32(slot >> (uint64(int64(gap)>>63) & uint64(a.stateBits) & 63) & (1<<(a.stateBits&63) - 1))
}
