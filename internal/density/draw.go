package density

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// A drawer supplies the variates that the laws build their draws from.
type drawer interface {
	Uniform() value
	Normal() value
	// mayReject reports whether a draw may come out as NaN, to be tried again.
	mayReject() bool
	// exactly returns a draw by a method that takes any number of steps.
	exactly(m *method, p params) value
}

// A method is a way to draw by rejection.
type method struct {
	name string
	// attempt, if set, builds a candidate that is NaN when rejected, for parameters that are numbers.
	// It reports false if it does not suit them.
	attempt func(d drawer, p params) (value, bool)
	// draw is the method in plain Go, which returns NaN for invalid parameters.
	draw func(r *rng.Stream, a, b, c float64) float64

	once    sync.Once
	routine *graph.Routine // of a word of random bits and three parameters
}

// Draw returns an exact draw. The parameters may differ between lanes.
func (f *Family) Draw(src *random.Source, p ...graph.Value) graph.Value {
	return f.guard(f.law(p).draw(laneDrawer{src, false}), p, false)
}

// Attempt returns a candidate for parameters that are valid numbers. It is NaN when rejected, and
// the others are exact draws. It avoids the calls to Go that Draw may make.
func (f *Family) Attempt(src *random.Source, p ...graph.Value) graph.Value {
	return f.law(p).draw(laneDrawer{src, true})
}

type laneDrawer struct {
	*random.Source
	rejects bool
}

func (d laneDrawer) mayReject() bool { return d.rejects }

func (d laneDrawer) exactly(m *method, p params) value {
	// A chance of rejection that depended on an earlier draw would bias that draw.
	if d.rejects && !slices.ContainsFunc(p[:], func(v value) bool { return v.Graph() != nil }) {
		if x, ok := m.attempt(d, p); ok {
			return x
		}
	}
	m.once.Do(func() {
		m.routine = &graph.Routine{Name: m.name + " draw", Inputs: 4, Outputs: 1, New: m.evaluator}
	})
	return m.routine.Call(d.Bits(), p[0], p[1], p[2])[0]
}

func (m *method) evaluator(lanes int) func(in, out []float64) {
	r := new(rng.Stream)
	return func(in, out []float64) {
		for i := range out {
			r.Seed(math.Float64bits(in[i]))
			out[i] = m.draw(r, in[lanes+i], in[2*lanes+i], in[3*lanes+i])
		}
	}
}

// A streamDrawer draws numbers.
type streamDrawer struct{ r *rng.Stream }

func (d streamDrawer) Uniform() value { return number(d.r.Float64()) }
func (d streamDrawer) Normal() value  { return number(d.r.Normal()) }
func (streamDrawer) mayReject() bool  { return false }

func (d streamDrawer) exactly(m *method, p params) value {
	return number(m.draw(d.r, p[0].Float(), p[1].Float(), p[2].Float()))
}

// retry repeats an attempt until it succeeds. Every method accepts often, so a long run of failures
// means that the parameters are invalid.
func retry(r *rng.Stream, attempt func(d drawer) value) float64 {
	const hopeless = 200
	for range hopeless {
		if x := attempt(streamDrawer{r}).Float(); !math.IsNaN(x) {
			return x
		}
	}
	return math.NaN()
}

func standardExponential(d drawer) value { return drawn(d).logP().Neg() }
