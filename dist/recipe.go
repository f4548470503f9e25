package dist

import (
	"sync"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// lanes is the number of streams that a sampler interleaves. It is part of what a seed means, so it
// is the same on every back end.
const lanes = 16

// A recipe is a loop that makes draws, shared by all the samplers of a distribution.
type recipe struct {
	dim     int // the numbers in a draw
	turn    int // the numbers that a turn writes
	rejects bool
	callsGo bool
	kernel  func() *kernel.Kernel // takes the streams and the output
	// direct, in place of a kernel, makes one draw that is too long to be worth compiling.
	direct func(r *rng.Stream) []float64
}

// newRecipe builds the loop from one draw, which is rejected if it holds a NaN.
func newRecipe(dim int, draw func(a *density.Attempt) []graph.Value) *recipe {
	p := kernel.NewProgram()
	state, out := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	src := random.In(l, state, 0)
	r := &recipe{dim: dim}
	var rows []graph.Value
	// Two draws a turn use both normals of a pair, and hide each other's latency.
	for len(rows) < 2 {
		attempt := density.NewAttempt(src)
		rows = append(rows, draw(attempt)...)
		r.rejects = attempt.Rejects
	}
	if r.rejects && dim > 1 {
		for _, v := range rows[1:] {
			rows[0] = v.IsNaN().Select(v, rows[0])
		}
	}
	r.turn = len(rows) * lanes
	for i, v := range rows {
		l.Store(out.Each(i, len(rows)), v)
	}
	r.callsGo = callsGo(rows[0])
	r.kernel = sync.OnceValue(func() *kernel.Kernel { return p.Compile(lanes) })
	return r
}

func callsGo(v graph.Value) bool {
	if g := v.Graph(); g != nil {
		for id := range graph.ID(g.Len()) {
			if g.Op(id) == graph.OpCall {
				return true
			}
		}
	}
	return false
}

// A lazyRecipe is built when the first sampler needs it.
type lazyRecipe struct {
	once   sync.Once
	recipe *recipe
}

func (l *lazyRecipe) sampler(r *rng.Stream, build func() *recipe) *Sampler {
	l.once.Do(func() { l.recipe = build() })
	return newSampler(l.recipe, r)
}
