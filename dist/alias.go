package dist

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
)

// An aliasTable draws an index with one word of random bits and one lookup, by Walker's method. The
// low bits of the word pick a cell. The cell holds a threshold for the high bits, past which its
// low bits name another index.
type aliasTable struct {
	cells *graph.Table
	mask  uint64
	shift int // of the bits that are compared
}

// newAliasTable takes weights that are not negative, with a finite and positive sum.
func newAliasTable(weights []float64) aliasTable {
	t := aliasTable{cells: graph.NewTable(weights)}
	cells := t.cells.Entries()
	t.mask, t.shift = uint64(len(cells)-1), max(12, bits.Len(uint(len(cells)-1)))
	total := floats.SumCompensated(weights)
	load := make([]float64, len(cells))
	for i, w := range cells {
		load[i] = w / total * float64(len(cells))
		cells[i] = math.Float64frombits(uint64(i)) // its own alias, should rounding leave it over
	}
	next := func(i int, heavy bool) int {
		for i < len(load) && (load[i] >= 1) != heavy {
			i++
		}
		return i
	}
	// Sweep the light cells in order, topping each up from the current heavy one. A heavy cell that
	// turns light behind the sweep is served at once.
	heavy := next(0, true)
	for sweep := next(0, false); sweep < len(load) && heavy < len(load); sweep = next(sweep+1, false) {
		for light := sweep; heavy < len(load); {
			threshold := uint64(max(0, load[light]) * float64(uint64(1)<<(64-t.shift)))
			cells[light] = math.Float64frombits(threshold<<t.shift | uint64(heavy))
			if load[heavy] -= 1 - load[light]; load[heavy] >= 1 {
				break
			}
			if light, heavy = heavy, next(heavy+1, true); light > sweep {
				break
			}
		}
	}
	return t
}

// whole is a number that, added to a whole one, leaves that in its low bits.
const whole = 0x1p52

// index returns a value whose low bits are the index for a word.
func (t aliasTable) index(word graph.Value) graph.Value {
	high := func(v graph.Value) graph.Value { return v.ShiftRight(t.shift).Or(graph.Const(whole)) }
	cell := t.cells.Lookup(word)
	return high(word).Less(high(cell)).Select(word, cell)
}

// draw is index in plain Go.
func (t aliasTable) draw(word uint64) int {
	if cell := math.Float64bits(t.cells.Entries()[word&t.mask]); word>>t.shift >= cell>>t.shift {
		word = cell
	}
	return int(word & t.mask)
}

// recipe returns the recipe for the index plus first.
func (t aliasTable) recipe(first float64) recipe {
	return newNumberLoop(func(a *density.Attempt) graph.Value {
		return t.index(a.Bits()).And(graph.Bits(t.mask)).Or(graph.Const(whole)).Shift(-whole).Shift(first)
	}).compile()
}
