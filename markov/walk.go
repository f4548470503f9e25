package markov

import (
	"math/bits"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/rng"
)

// A Walker draws paths of a chain, each step in constant time. It is safe for concurrent use.
type Walker struct {
	start []int
	slots []slot // an alias table for each row (Walker, 1977)

	// A small chain first looks up its step with a few random bits. Each move owns as many cells of
	// its row as fit within its probability, and the alias tables share out the cells left over.
	cells []uint8
}

const (
	cellBits = 12
	leftOver = 255
)

// A slot is an equal share of a row's probability, split between two states.
type slot struct {
	threshold uint64
	states    [2]int32 // at or above the threshold, and below it
}

// Walker prepares to draw paths, in time proportional to the chain's moves.
func (c *Chain) Walker() *Walker {
	const mostStates = 128
	w, weights := &Walker{start: c.m.Start}, c.m.P
	if c.Len() <= mostStates {
		w.cells, weights = fillCells(c.m)
	}
	w.slots = aliasTables(&sparse.Matrix{Start: c.m.Start, To: c.m.To, P: weights})
	return w
}

// fillCells returns the cells, and the weight that each move has left.
func fillCells(m *sparse.Matrix) (cells []uint8, rest []float64) {
	cells, rest = make([]uint8, 0, m.Len()<<cellBits), make([]float64, 0, len(m.P))
	for i := range m.Len() {
		to, p := m.Row(i)
		for k, j := range to {
			share := p[k] * (1 << cellBits)
			for range min(int(share), (i+1)<<cellBits-len(cells)) {
				cells = append(cells, uint8(j))
			}
			rest = append(rest, share-float64(int(share)))
		}
		for len(cells) < (i+1)<<cellBits {
			cells = append(cells, leftOver)
		}
	}
	return cells, rest
}

// aliasTables tops up each light entry of a row from a heavy one.
func aliasTables(m *sparse.Matrix) []slot {
	slots := make([]slot, len(m.To))
	var shares []float64
	var order []int32 // the light entries from the front, and the heavy ones from the back
	for i := range m.Len() {
		to, p := m.Row(i)
		row, total := slots[m.Start[i]:m.Start[i+1]], 0.0
		for _, x := range p {
			total += x
		}
		shares, order = append(shares[:0], p...), append(order[:0], to...)
		light, heavy, scale := 0, len(to)-1, float64(len(to))/total
		for k, j := range to {
			shares[k] *= scale
			row[k].states, order[light], order[heavy] = [2]int32{j, j}, int32(k), int32(k)
			isLight := 0
			if shares[k] < 1 {
				isLight = 1
			}
			light, heavy = light+isLight, heavy+isLight-1
		}
		// A heavy entry that turns light is next in the queue of light ones.
		for next := 0; next < light && light < len(to); next++ {
			k, donor := order[next], order[light]
			row[k].threshold, row[k].states[0] = uint64(int64(shares[k]*0x1p63)), to[donor]
			if shares[donor] = (shares[donor] + shares[k]) - 1; shares[donor] < 1 {
				light++
			}
		}
	}
	return slots
}

func (w *Walker) step(state int32, word uint64) int32 {
	first := w.start[state]
	k, rest := bits.Mul64(word, uint64(w.start[state+1]-first))
	s := &w.slots[first+int(k)]
	return s.states[(rest>>1-s.threshold)>>63]
}

// Walk fills the path with the states that follow the given one, and returns the last.
func (w *Walker) Walk(path []int32, from int, random *rng.Stream) int {
	r, state := *random, int32(from)
	if w.cells == nil {
		for t := range path {
			state = w.step(state, r.Uint64())
			path[t] = state
		}
		*random = r
		return int(state)
	}
	const perWord = 64 / cellBits
	for cells := w.cells; len(path) > 0; {
		word, few := r.Uint64(), path[:min(perWord, len(path))]
		for t := range few {
			next := int32(cells[int(state)<<cellBits+int(word&(1<<cellBits-1))])
			if next == leftOver {
				next = w.step(state, r.Uint64())
			}
			few[t], state, word = next, next, word>>cellBits
		}
		path = path[len(few):]
	}
	*random = r
	return int(state)
}
