package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
)

//go:generate go test -run TestGenerated -update

// A Member is a family with valid numbers for its parameters.
type Member struct {
	Family *Family
	values params
	law    law

	quick     func(x float64, k0, k1, k2, k3, k4, k5 float64) float64
	constants [6]float64
	low, high float64 // quick serves the points strictly between them
	ceiling   float64 // and its results below this
}

// A quickForm is a family's cheap log density, printed as scalar Go from its graph. What does not
// depend on the point is prepared once.
type quickForm struct {
	prepare func(a, b, c float64) (k0, k1, k2, k3, k4, k5 float64)
	at      func(x, k0, k1, k2, k3, k4, k5 float64) float64
}

// Bind checks the parameters, and makes m that member of the family.
func (m *Member) Bind(f *Family, p []float64) error {
	if err := f.Check(p...); err != nil {
		return err
	}
	*m = Member{Family: f, ceiling: math.Inf(1)}
	for i, v := range p {
		m.values[i] = number(v)
	}
	m.law = f.bind(m.values)
	_, careful := m.law.(carefulLaw)
	if form := quickFormOf(f.Name); form.at != nil && !f.isTruncated() && !(careful && large(m.values[:]...)) {
		k, s := &m.constants, m.law.support()
		k[0], k[1], k[2], k[3], k[4], k[5] = form.prepare(m.values[0].Float(), m.values[1].Float(), m.values[2].Float())
		m.quick, m.low, m.high = form.at, s.low.Float(), s.high.Float()
		if f.Discrete {
			m.low, m.high = m.low-1, min(m.high+1, Large)
			m.ceiling = -0x1p-7 // the log of a near certainty needs more digits
		}
	}
	return nil
}

// Params returns the parameters.
func (m *Member) Params() []graph.Value { return m.values[:len(m.Family.Params)] }

// LogDensity is [Family.LogDensity] for a number. It does not repeat a periodic density.
func (m *Member) LogDensity(x float64) float64 {
	if m.low < x && x < m.high && (!m.Family.Discrete || x == float64(int64(x))) {
		k := &m.constants
		if y := m.quick(x, k[0], k[1], k[2], k[3], k[4], k[5]); y < m.ceiling && y > -math.MaxFloat64 {
			return y
		}
	}
	if s := m.law.support(); x < s.low.Float() || x > s.high.Float() {
		return math.Inf(-1)
	}
	return m.Family.logDensity(m.law, number(x), large(m.Params()...)).Float()
}

// Tail returns P(X ≤ x), or P(X > x) if upper.
func (m *Member) Tail(x float64, upper bool) float64 {
	return m.Family.tail(m.law, number(x), upper).Float()
}

// LogTail returns the log of [Member.Tail].
func (m *Member) LogTail(x float64, upper bool) float64 {
	return m.Family.logTail(m.law, number(x), upper).Float()
}

// Draw returns a draw.
func (m *Member) Draw(d Drawer) graph.Value { return m.law.draw(d) }
