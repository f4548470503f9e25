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
	Exponential() graph.Value
	// reject asks leave for the draw to come out as NaN at times, to be tried again.
	reject() bool
	// bulk reports whether the draws are many enough to pay for a table.
	bulk() bool
	// shortcut returns full, which quick equals where it applies. Scalar code takes the quick way there.
	shortcut(applies graph.Cond, quick func() value, full value) value
	// exactly returns a draw by a method that takes any number of steps.
	exactly(m *method, p params) value
}

// A method is a way to draw by rejection.
type method struct {
	// attempt builds a candidate that is NaN when rejected.
	attempt func(d Drawer, p params) value
	// suits, if set, reports whether attempt serves the parameters.
	suits func(p params) graph.Cond
	// cheap says that attempt is short enough to build for every draw of a model.
	cheap bool
	// draw is the whole method in plain Go. It returns promptly whatever the parameters.
	draw func(r stream, a, b, c float64) float64
	name string // of draw, for generated code

	once    sync.Once
	routine *graph.Routine // of a candidate, a word of random bits and three parameters
}

type stream = *rng.Stream

// Draw returns an exact draw. The parameters may differ between lanes.
func (f *Family) Draw(src *random.Source, p ...graph.Value) graph.Value {
	return f.guard(f.law(p).draw(InLanes(src)), p, false)
}

// InLanes returns the drawer whose draws never fail. Go finishes the lanes that are rejected.
func InLanes(src *random.Source) Drawer { return &Attempt{Source: src} }

// An Attempt is a drawer that keeps rejection inside the kernel, where parameters are numbers. A
// draw is then NaN if it was rejected, and exact otherwise.
type Attempt struct {
	*random.Source
	// Rejects says whether the draw may be NaN.
	Rejects bool
	spare   int // the parts that may still be rejected
	many    bool
	room    int // for attempts that Go finishes, which take long to compile
}

// NewAttempt returns a drawer for one draw.
func NewAttempt(src *random.Source) *Attempt {
	// Any part that is rejected spoils the whole draw, so only a few may be.
	const mostParts = 4
	return &Attempt{Source: src, spare: mostParts, many: true, room: 256}
}

func (d *Attempt) bulk() bool                                            { return d.many }
func (*Attempt) shortcut(_ graph.Cond, _ func() value, full value) value { return full }

func (d *Attempt) reject() bool {
	if d.spare == 0 {
		return false
	}
	d.spare, d.Rejects = d.spare-1, true
	return true
}

func (d *Attempt) affords(m *method) bool {
	if !d.many {
		return m.cheap
	}
	const dear = 64
	if d.room--; !m.cheap {
		d.room -= dear - 1
	}
	return d.room >= 0
}

func (d *Attempt) exactly(m *method, p params) value {
	suits, x := graph.Bool(true), nan
	if m.suits != nil {
		suits = m.suits(p)
	}
	// A chance of rejection that depended on an earlier draw would bias that draw.
	if suits == graph.Bool(true) && !slices.ContainsFunc(p[:], isNode) && d.reject() {
		return m.attempt(d, p)
	}
	// Otherwise one attempt leaves few lanes for Go.
	if d.affords(m) {
		x = unless(suits.Not(), nan, func() value { return m.attempt(d, p) })
	}
	m.once.Do(func() { m.routine = &graph.Routine{Name: m.name, Inputs: 5, Outputs: 1, New: m.evaluator} })
	return m.routine.Call(x, d.Bits(), p[0], p[1], p[2])[0]
}

func (m *method) evaluator(lanes int) func(in, out []float64) {
	r := new(rng.Stream)
	return func(in, out []float64) {
		for i, x := range in[:lanes] {
			if math.IsNaN(x) {
				r.Seed(math.Float64bits(in[lanes+i]))
				x = m.draw(r, in[2*lanes+i], in[3*lanes+i], in[4*lanes+i])
			}
			out[i] = x
		}
	}
}

// FromStream returns the drawer whose draws are numbers.
func FromStream(r *rng.Stream) Drawer { return streamDrawer{r} }

type streamDrawer struct{ r *rng.Stream }

func (d streamDrawer) Uniform() value     { return number(d.r.Float64()) }
func (d streamDrawer) Normal() value      { return number(d.r.Normal()) }
func (d streamDrawer) Exponential() value { return number(d.r.Exponential()) }
func (streamDrawer) reject() bool         { return false }

func (streamDrawer) bulk() bool { return false }

func (streamDrawer) shortcut(_ graph.Cond, _ func() value, full value) value { return full }

func (d streamDrawer) exactly(m *method, p params) value {
	return number(m.draw(d.r, p[0].Float(), p[1].Float(), p[2].Float()))
}

// retry repeats an attempt until it succeeds. Every method accepts often, so a long run of failures
// means that the parameters are invalid.
func retry(attempt func(r stream, a, b, c float64) float64, r stream, a, b, c float64) float64 {
	const hopeless = 200
	for range hopeless {
		if x := attempt(r, a, b, c); !math.IsNaN(x) {
			return x
		}
	}
	return math.NaN()
}
