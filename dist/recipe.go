package dist

import (
	"math"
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

// batchSize is how many numbers stay in the nearest cache between one pass over them and the next.
const batchSize = 2048

// A recipe is a way to make draws, which all the samplers of a distribution share.
type recipe struct {
	turn        int // the room in numbers that a producer needs
	newProducer func() producer
}

// A producer writes at least one draw to the start of dst, and returns the count of numbers. It
// works in whole turns, so its sequence does not depend on the length of dst.
type producer func(s *streams, dst []float64) int

// streams are all the state of a sequence: a stream for each lane, and one for plain Go.
type streams struct {
	lanes  []float64
	scalar rng.Stream
}

// A lazyRecipe is built when the first sampler needs it.
type lazyRecipe struct {
	once   sync.Once
	recipe recipe
}

func (l *lazyRecipe) get(build func() recipe) recipe {
	l.once.Do(func() { l.recipe = build() })
	return l.recipe
}

// then returns the recipe that passes each batch of numbers to finish, which changes them in place.
func (r recipe) then(finish func(r *rng.Stream, x []float64)) recipe {
	return recipe{r.turn, func() producer {
		produce := r.newProducer()
		return func(s *streams, dst []float64) int {
			n := produce(s, dst[:min(len(dst), max(batchSize, r.turn))])
			finish(&s.scalar, dst[:n])
			return n
		}
	}}
}

// inPlainGo returns the recipe whose every turn is a call of fill for so many numbers.
func inPlainGo(numbers int, fill func(r *rng.Stream, x []float64)) recipe {
	return recipe{numbers, func() producer {
		return func(s *streams, dst []float64) int {
			fill(&s.scalar, dst[:numbers])
			return numbers
		}
	}}
}

// A drawLoop is a program that makes a draw in each lane. It takes the streams and the output.
type drawLoop struct {
	program *kernel.Program
	dim     int // the numbers in a draw
	turn    int // the numbers that a turn writes
	rejects bool
	callsGo bool
}

// cheapNodes is about the size of two draws that take little but their uniform numbers.
const cheapNodes = 42

// newDrawLoop builds the loop from one draw, which is rejected if it holds a NaN.
func newDrawLoop(dim int, draw func(a *density.Attempt) []graph.Value) drawLoop {
	d := drawLoop{program: kernel.NewProgram(), dim: dim}
	state, out := d.program.Argument(), d.program.Argument()
	l := d.program.Loop(kernel.Given)
	src := random.In(l, state, 0)
	var rows []graph.Value
	// Two draws a turn use both normals of a pair, and hide each other's latency. The cheapest need four.
	for least := 2; len(rows) < least; {
		attempt := density.NewAttempt(src)
		rows = append(rows, draw(attempt)...)
		d.rejects = attempt.Rejects
		if g := rows[0].Graph(); dim == 1 && len(rows) == 2 && g != nil && g.Len() < cheapNodes {
			least = 4
		}
	}
	if d.rejects && dim > 1 {
		for _, v := range rows[1:] {
			rows[0] = v.IsNaN().Select(v, rows[0])
		}
	}
	for i, v := range rows {
		l.Store(out.Each(i, len(rows)), v)
	}
	d.turn, d.callsGo = len(rows)*lanes, callsGo(rows[0])
	return d
}

// callsGo reports whether the graph of a value pauses for plain Go.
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

// newNumberLoop is newDrawLoop for draws of one number.
func newNumberLoop(draw func(a *density.Attempt) graph.Value) drawLoop {
	return newDrawLoop(1, func(a *density.Attempt) []graph.Value { return []graph.Value{draw(a)} })
}

// compile returns the recipe that runs the loop.
func (d drawLoop) compile() recipe {
	k := d.program.Compile(lanes)
	d.program = nil // its graph may be large
	return recipe{d.turn, func() producer {
		m := k.NewMachine()
		switch {
		case d.dim > 1:
			columns := kernel.Aligned(max(d.turn, batchSize))
			return d.retrying(func(s *streams, dst []float64) int {
				m.Run(len(dst)/d.turn, s.lanes, columns)
				return gatherLanes(dst, columns[:len(dst)], d.dim, d.rejects)
			})
		case d.rejects:
			return d.retrying(func(s *streams, dst []float64) int {
				m.Run(len(dst)/d.turn, s.lanes, dst)
				return kernel.Compact(dst, dst)
			})
		}
		return func(s *streams, dst []float64) int {
			m.Run(len(dst)/d.turn, s.lanes, dst)
			return len(dst) / d.turn * d.turn
		}
	}}
}

// retrying returns the producer that hands batches of whole turns to try, until it keeps a draw.
func (d drawLoop) retrying(try producer) producer {
	return func(s *streams, dst []float64) int {
		dst = dst[:max(1, min(len(dst), batchSize)/d.turn)*d.turn]
		// No method rejects so often, unless its arithmetic has overflowed. NaN is better than a hang.
		const hopeless = 1 << 16
		for range hopeless {
			if n := try(s, dst); n > 0 {
				return n
			}
		}
		for i := range dst {
			dst[i] = math.NaN()
		}
		return len(dst)
	}
}

// gatherLanes lays the draws of each lane end to end, and returns the count of numbers.
func gatherLanes(dst, columns []float64, dim int, rejects bool) int {
	n := 0
	for ; len(columns) > 0; columns = columns[dim*lanes:] {
		var starts [lanes]int
		for lane, x := range (*[lanes]float64)(columns) {
			starts[lane] = n
			kept := dim
			if rejects && math.IsNaN(x) {
				kept = 0 // the next draw overwrites it
			}
			n += kept
		}
		for i := range dim {
			row, to := (*[lanes]float64)(columns[i*lanes:]), dst[i:]
			for lane := 0; lane < lanes; lane += 4 {
				to[starts[lane]], to[starts[lane+1]], to[starts[lane+2]], to[starts[lane+3]] = row[lane], row[lane+1], row[lane+2], row[lane+3]
			}
		}
	}
	return n
}
