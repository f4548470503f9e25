package density

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

//go:generate go test -run TestGenerated -update

// A Member is a family with valid numbers for its parameters.
type Member struct {
	Family *Family
	values params
	law    law
	p      [3]float64

	quickDraw    func(r stream, a, b, c float64) float64
	quickDensity func(x, k0, k1, k2, k3, k4, k5, k6 float64) float64
	constants    [7]float64
	low, high    float64 // quickDensity serves the points strictly between them
	ceiling      float64 // and its results below this
	logKept      float64 // the log of the probability that a truncation keeps
}

// quickForms are a family's formulas, printed as scalar Go from their graphs.
type quickForms struct {
	draw           func(r stream, a, b, c float64) float64
	cheap, careful quickDensity
}

// A quickDensity is a log density in two steps. The first does what does not depend on the point.
type quickDensity struct {
	prepare func(a, b, c float64) (k0, k1, k2, k3, k4, k5, k6 float64)
	at      func(x, k0, k1, k2, k3, k4, k5, k6 float64) float64
}

// Bind checks the parameters, and makes m that member of the family.
func (m *Member) Bind(f *Family, p []float64) error {
	if err := f.Check(p...); err != nil {
		return err
	}
	if err := f.checkTame(p); err != nil {
		return err
	}
	*m = Member{Family: f, ceiling: math.Inf(1)}
	for i, v := range p {
		m.values[i] = number(v)
	}
	m.law = f.bind(m.values)
	if t, ok := m.law.(truncated); ok {
		m.bindQuickForms(t.whole, p[:len(p)-2])
		m.confine(t)
	} else {
		m.bindQuickForms(m.law, p)
	}
	return nil
}

// bindQuickForms sets up the scalar code of a law that is not truncated.
func (m *Member) bindQuickForms(l law, p []float64) {
	copy(m.p[:], p)
	forms, s := quickFormsOf(m.Family.Name), l.support()
	form, greatestCount := forms.cheap, float64(Large)
	if _, ok := l.(carefulLaw); ok && large(m.values[:len(p)]...) {
		form, greatestCount = forms.careful, MaxCount
	}
	m.quickDraw, m.quickDensity = forms.draw, form.at
	if form.at != nil {
		k := &m.constants
		k[0], k[1], k[2], k[3], k[4], k[5], k[6] = form.prepare(m.p[0], m.p[1], m.p[2])
		m.low, m.high = s.low.Float(), s.high.Float()
		if m.Family.Discrete {
			fillLgammas()
			m.low, m.high = m.low-1, min(m.high+1, greatestCount)
			m.ceiling = nearlyCertain
		}
	}
}

// confine makes the scalar code of the whole law serve its truncation.
func (m *Member) confine(t truncated) {
	low, high, step, whole := t.low.Float(), t.high.Float(), t.step().Float(), m.quickDraw
	m.low, m.high, m.logKept = max(m.low, low-step), min(m.high, high+step), t.logMass.Float()
	tries := 0
	if m.logKept > -3 { // one inversion costs as much as dozens of draws
		tries = 64
	}
	m.quickDraw = func(r stream, a, b, c float64) float64 {
		for range tries {
			if x := whole(r, a, b, c); low <= x && x <= high {
				return x
			}
		}
		return t.draw(streamDrawer{r}).Float()
	}
}

// lgammas holds log Γ of the whole numbers that are not large, once a law of counts has been bound.
var (
	lgammas     atomic.Pointer[[Large + 2]float64]
	fillLgammas = sync.OnceFunc(func() {
		table := new([Large + 2]float64)
		for i := range table {
			table[i] = scalar.LgammaPositive(float64(i))
		}
		lgammas.Store(table)
	})
)

// lgamma is what the scalar code calls for log Γ. It gives the same bits with the table or without.
func lgamma(x float64) float64 {
	if table, i := lgammas.Load(), int(x); table != nil && uint(i) < uint(len(table)) && float64(i) == x {
		return table[i]
	}
	return scalar.LgammaPositive(x)
}

// Params returns the parameters.
func (m *Member) Params() []graph.Value { return m.values[:len(m.Family.Params)] }

func (m *Member) inside(x float64) bool {
	return m.low < x && x < m.high && (!m.Family.Discrete || x == float64(int64(x)))
}

// LogDensity is [Family.LogDensity] for a number. It does not repeat a periodic density.
func (m *Member) LogDensity(x float64) float64 {
	if m.inside(x) {
		k := &m.constants
		if y := m.quickDensity(x, k[0], k[1], k[2], k[3], k[4], k[5], k[6]); y < m.ceiling && y > -math.MaxFloat64 {
			return y - m.logKept
		}
	}
	if s := m.law.support(); x < s.low.Float() || x > s.high.Float() {
		return math.Inf(-1)
	}
	return m.Family.logDensity(m.law, number(x), large(m.Params()...)).Float()
}

// Tail returns P(X ≤ x), or P(X > x) if upper.
func (m *Member) Tail(x float64, upper bool) float64 {
	if !m.Family.Discrete && m.inside(x) {
		return innerTail(m.law, number(x), upper).Float()
	}
	return m.Family.tail(m.law, number(x), upper).Float()
}

// LogTail returns the log of [Member.Tail].
func (m *Member) LogTail(x float64, upper bool) float64 {
	if !m.Family.Discrete && m.inside(x) {
		return m.law.logTail(number(x), upper).Float()
	}
	return m.Family.logTail(m.law, number(x), upper).Float()
}

// Draw builds a draw.
func (m *Member) Draw(d Drawer) graph.Value { return m.law.draw(d) }

// DrawNumber returns a draw from a stream.
func (m *Member) DrawNumber(r *rng.Stream) float64 { return m.quickDraw(r, m.p[0], m.p[1], m.p[2]) }

// DrawWith returns a draw from another member of the family, or says why there is none.
func (m *Member) DrawWith(r *rng.Stream, p []float64) (float64, error) {
	f, own := m.Family, [3]float64{}
	valid := len(p) == len(f.Params) && !f.isTruncated() && (f.tame == nil || f.checkTame(p) == nil)
	for i := 0; valid && i < len(p); i++ {
		own[i], valid = p[i], f.Params[i].Domain.Holds(p[i])
	}
	if valid && (f.rule == nil || f.rule.holds(params{number(own[0]), number(own[1]), number(own[2])}) == graph.Bool(true)) {
		return m.quickDraw(r, own[0], own[1], own[2]), nil
	}
	var other Member
	if err := other.Bind(f, p); err != nil {
		return math.NaN(), err
	}
	return other.DrawNumber(r), nil
}
