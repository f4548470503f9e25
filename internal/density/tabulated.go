package density

import (
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Drawn returns the chance u, which lies strictly between 0 and 1.
func Drawn(u graph.Value) Chance { return Chance{form: drawnForm, a: u} }

// Quantiles builds quantiles that will be taken at very many points. Those that would be solved for
// are read from tables instead, to about 11 digits, where the parameters are numbers. The zero
// value is ready, and it is safe for concurrent use.
type Quantiles struct {
	routines sync.Map // from member to *graph.Routine, which is nil if there is a formula
}

type member struct {
	family *Family
	p      params
}

// Invert is [Family.Invert].
func (q *Quantiles) Invert(f *Family, c Chance, p ...graph.Value) graph.Value {
	if slices.ContainsFunc(p, func(v value) bool { return v.Graph() != nil }) {
		return f.Invert(c, p...)
	}
	m := member{family: f}
	copy(m.p[:], p)
	known, ok := q.routines.Load(m)
	if !ok {
		known, _ = q.routines.LoadOrStore(m, m.tabulate())
	}
	if routine := known.(*graph.Routine); routine != nil {
		return routine.Call(c.probit())[0]
	}
	return f.Invert(c, p...)
}

func (m member) params() []value { return m.p[:len(m.family.Params)] }

func (m member) quantile(z float64) float64 {
	return m.family.FromNormal(number(z), m.params()...).Float()
}

// A table has a panel for each half of a standard deviation, made when it is first needed.
const (
	panelsPerUnit = 2
	tableReach    = 40
	panelNodes    = 10
)

func (m member) tabulate() *graph.Routine {
	if !CallsGo(m.family.FromNormal(graph.New().Input(), m.params()...)) {
		return nil
	}
	var panels [2 * tableReach * panelsPerUnit]func() func(z float64) float64
	for i := range panels {
		low := float64(i)/panelsPerUnit - tableReach
		panels[i] = sync.OnceValue(func() func(float64) float64 {
			if m.family.Discrete {
				return m.steps(low, low+1.0/panelsPerUnit)
			}
			return m.curve(low, low+1.0/panelsPerUnit)
		})
	}
	return &graph.Routine{Name: m.family.Name + " table", Inputs: 1, Outputs: 1, New: func(int) func(in, out []float64) {
		var made [len(panels)]func(float64) float64
		return func(in, out []float64) {
			for lane, z := range in {
				if !(math.Abs(z) < tableReach-1) {
					out[lane] = m.quantile(math.Max(-tableReach, math.Min(z, tableReach)))
					continue
				}
				i := int(math.Floor(z*panelsPerUnit)) + tableReach*panelsPerUnit
				if made[i] == nil {
					made[i] = panels[i]()
				}
				out[lane] = made[i](z)
			}
		}
	}}
}

// steps returns the quantile of a discrete member between two points of the normal scale.
func (m member) steps(low, high float64) func(z float64) float64 {
	const most = 4096
	first, last := m.quantile(low), m.quantile(high)
	if !(last-first <= most && last < MaxCount) {
		return m.quantile
	}
	ends := make([]float64, int(last-first))
	for i := range ends {
		if k := number(first + float64(i)); low < 0 {
			ends[i] = vmath.InvPhiLog(m.family.LogCDF(k, m.params()...)).Float()
		} else {
			ends[i] = -vmath.InvPhiLog(m.family.LogSurvival(k, m.params()...)).Float()
		}
	}
	return func(z float64) float64 {
		i, _ := slices.BinarySearch(ends, z)
		return first + float64(i)
	}
}

// curve is steps for a continuous member. It interpolates at Chebyshev's nodes, in the log of the
// distance from an end of the support or from 0 if need be, and solves where neither is accurate.
func (m member) curve(low, high float64) func(z float64) float64 {
	var nodes, values [panelNodes]float64
	for i := range nodes {
		nodes[i] = (low + high + float64((high-low)*scalar.CosPi((float64(i)+0.5)/panelNodes))) / 2
		values[i] = m.quantile(nodes[i])
	}
	first, last := m.quantile(low), m.quantile(high)
	accurate := func(f func(float64) float64) bool {
		near := func(x, want float64) bool { return math.Abs(x-want) <= 1e-11*(last-first)+1e-13*math.Abs(want) }
		return near(f(low), first) && near(f(high), last)
	}
	if direct := interpolate(nodes, values); accurate(direct) {
		return direct
	}
	least, greatest := m.family.Support(m.params()...)
	for _, origin := range []float64{least.Float(), greatest.Float(), 0} {
		var logs [panelNodes]float64
		for i, x := range values {
			logs[i] = scalar.Log(math.Abs(x - origin))
		}
		log, side := interpolate(nodes, logs), values[0]-origin
		if f := func(z float64) float64 { return origin + math.Copysign(scalar.Exp(log(z)), side) }; accurate(f) {
			return f
		}
	}
	return m.quantile
}

// interpolate returns the polynomial through the points, in Newton's form.
func interpolate(x, y [panelNodes]float64) func(float64) float64 {
	for order := 1; order < panelNodes; order++ {
		for i := panelNodes - 1; i >= order; i-- {
			y[i] = (y[i] - y[i-1]) / (x[i] - x[i-order])
		}
	}
	return func(z float64) (sum float64) {
		for i := panelNodes - 1; i >= 0; i-- {
			sum = y[i] + float64(sum*(z-x[i]))
		}
		return sum
	}
}

// CategoricalQuantile returns the category, from 1, at a chance. The weights need not sum to 1.
func CategoricalQuantile(c Chance, weights []graph.Value) graph.Value {
	var below, above value
	total, small, valid := graph.Sum(weights), c.smaller().p(), graph.Bool(true)
	rising, falling := one, number(float64(len(weights)))
	for i, w := range weights {
		if valid = valid.And(NonNegative.admits(w)); i > 0 {
			below, above = below.Add(weights[i-1]), above.Add(weights[len(weights)-i])
			rising = rising.Add(below.Less(small.Mul(total)).Indicator())
			falling = falling.Sub(above.Less(small.Mul(total)).Indicator())
		}
	}
	return valid.And(total.Greater(zero)).Select(c.low().Select(rising, falling), nan)
}
