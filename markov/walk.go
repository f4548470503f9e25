package markov

import (
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/rng"
)

// A Walker draws paths of a chain, each step in constant time. It is safe for concurrent use.
type Walker struct {
	step func(state int32, word uint64) int32 // by alias tables

	// A small chain first looks up its step with a few random bits. Each move owns as many cells of
	// its row as fit within its probability, and the alias tables share out the cells left over.
	cells []uint8
}

const (
	cellBits = 12
	leftOver = 255
)

// Walker prepares to draw paths, in time proportional to the chain's moves.
func (c *Chain) Walker() *Walker {
	const mostForCells, mostForSmallSlots = 128, 1<<12 - 1
	w, m := new(Walker), *c.m
	if c.Len() <= mostForCells {
		w.cells, m.P = fillCells(c.m)
	}
	if c.Len() <= mostForSmallSlots {
		w.step = newAliases[uint32](&m).step
	} else {
		w.step = newAliases[uint64](&m).step
	}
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
