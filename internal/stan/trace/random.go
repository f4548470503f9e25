package trace

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
)

// A generator gives the words of SplitMix64 (Steele, Lea and Flood, 2014), from a start that
// depends on the key and on the path to the call. So a draw is the same whether or not the other
// side of a branch has run, and no draw waits for another.
type generator struct {
	key     graph.Value
	counter uint64
	source  random.Source
	fresh   *random.Source
}

// reseed prepares the library's source for one call.
func (m *machine) reseed(site int) {
	g := &m.draws
	if g.fresh == nil {
		g.fresh = random.From(func() graph.Value {
			g.counter += 0x9e3779b97f4a7c15
			return splitMix.Apply(g.key, graph.Bits(g.counter))
		})
	}
	g.counter, g.source = graph.Mix(graph.Mix(m.path, uint64(site)+1), 0), *g.fresh
	m.library.Source = &g.source
}

var splitMix = graph.Func{
	Name: "SplitMix64", Arity: 2,
	Expand: func(args graph.Args) graph.Value {
		x := args[0].IntAdd(args[1])
		x = multiply(x.Xor(x.ShiftRight(30)), 0xbf58476d1ce4e5b9)
		x = multiply(x.Xor(x.ShiftRight(27)), 0x94d049bb133111eb)
		return x.Xor(x.ShiftRight(31))
	},
	Partials: func(graph.Args, graph.Value) graph.Args { return graph.Args{} },
}

// multiply returns x·c modulo 2⁶⁴.
func multiply(x graph.Value, c uint64) graph.Value {
	low, high := graph.Bits(c), graph.Bits(c>>32)
	return x.Mul32(low).IntAdd(x.Mul32(high).IntAdd(x.ShiftRight(32).Mul32(low)).ShiftLeft(32))
}
