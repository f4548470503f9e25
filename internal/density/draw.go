package density

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/rng"
)

// A Drawer supplies the variates that the laws build their draws from.
type Drawer interface {
	Uniform() graph.Value
	Normal() graph.Value
	// reject asks leave for the draw to come out as NaN at times, to be tried again.
	reject() bool
	// exactly returns a draw by a method that takes any number of steps.
	exactly(m *method, p params) value
}

// A method is a way to draw by rejection.
type method struct {
	name string
	// attempt, if set, builds a candidate that is NaN when rejected, for parameters that are numbers.
	// It reports false if it does not suit them.
	attempt func(d Drawer, p params) (value, bool)
	// draw is the method in plain Go, which returns NaN for invalid parameters.
	draw func(r *rng.Stream, a, b, c float64) float64

	once    sync.Once
	routine *graph.Routine // of a word of random bits and three parameters
}

// Draw returns an exact draw. The parameters may differ between lanes.
func (f *Family) Draw(src *random.Source, p ...graph.Value) graph.Value {
	return f.guard(f.law(p).draw(InLanes(src)), p, false)
}

// InLanes returns the drawer whose draws never fail. Rejection runs in Go, a lane at a time.
func InLanes(src *random.Source) Drawer { return &Attempt{Source: src} }

// An Attempt is a drawer that keeps rejection inside the kernel, where parameters are numbers. A
// draw is then NaN if it was rejected, and exact otherwise.
type Attempt struct {
	*random.Source
	// Rejects says whether the draw may be NaN.
	Rejects bool
	spare   int
}

// NewAttempt returns a drawer for one draw.
func NewAttempt(src *random.Source) *Attempt {
	// Any part that is rejected spoils the whole draw, so only a few may be.
	const mostParts = 16
	return &Attempt{Source: src, spare: mostParts}
}

func (d *Attempt) reject() bool {
	if d.spare == 0 {
		return false
	}
	d.spare, d.Rejects = d.spare-1, true
	return true
}

func (d *Attempt) exactly(m *method, p params) value {
	// A chance of rejection that depended on an earlier draw would bias that draw.
	if d.spare > 0 && !slices.ContainsFunc(p[:], func(v value) bool { return v.Graph() != nil }) {
		if x, ok := m.attempt(d, p); ok && d.reject() {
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

// FromStream returns the drawer whose draws are numbers.
func FromStream(r *rng.Stream) Drawer { return streamDrawer{r} }

type streamDrawer struct{ r *rng.Stream }

func (d streamDrawer) Uniform() value { return number(d.r.Float64()) }
func (d streamDrawer) Normal() value  { return number(d.r.Normal()) }
func (streamDrawer) reject() bool     { return false }

func (d streamDrawer) exactly(m *method, p params) value {
	return number(m.draw(d.r, p[0].Float(), p[1].Float(), p[2].Float()))
}

// retry repeats an attempt until it succeeds. Every method accepts often, so a long run of failures
// means that the parameters are invalid.
func retry(r *rng.Stream, attempt func(d Drawer) value) float64 {
	const hopeless = 200
	for range hopeless {
		if x := attempt(streamDrawer{r}).Float(); !math.IsNaN(x) {
			return x
		}
	}
	return math.NaN()
}

func standardExponential(d Drawer) value { return drawn(d).logP().Neg() }
