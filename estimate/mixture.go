package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A mixture is a proposal for the standard normal coordinates of a problem. With no components it
// merely looks far and wide.
type mixture struct {
	Dim        int
	Components []component
}

// A component is a normal distribution that was fitted to one region of the mass.
type component struct {
	Share  float64
	Mean   []float64
	Factor [][]float64 // the rows of its Cholesky factor, each from its first entry that is not 0
}

func diagonal(mean []float64, sd func(i int) float64) component {
	c := component{Mean: mean, Factor: make([][]float64, len(mean))}
	for i := range mean {
		c.Factor[i] = []float64{sd(i)}
	}
	return c
}

func (c *component) entry(i, j int) float64 {
	if k := len(c.Factor[i]) - 1 - (i - j); k >= 0 {
		return c.Factor[i][k]
	}
	return 0
}

func (c *component) sd(i int) (sd float64) {
	for _, x := range c.Factor[i] {
		sd = math.Hypot(sd, x)
	}
	return sd
}

func (c *component) logVolume() (sum float64) {
	for i := range c.Factor {
		sum += scalar.Log(c.entry(i, i))
	}
	return sum
}

// distance returns the squared length of z in the component's own units.
func (c *component) distance(z []value) value {
	var own, usual []value // of the coordinates that are not standard
	standard := make([]value, len(z))
	for i, row := range c.Factor {
		rest := z[i].Shift(-c.Mean[i])
		for j := i + 1 - len(row); j < i; j++ {
			rest = standard[j].FMA(graph.Const(-c.entry(i, j)), rest)
		}
		if standard[i] = rest.Scale(1 / c.entry(i, i)); standard[i] != z[i] {
			own, usual = append(own, standard[i]), append(usual, z[i])
		}
	}
	if 3*len(own) < len(z) { // the sum over all coordinates is shared
		return sumOfSquares(z).Sub(sumOfSquares(usual)).Add(sumOfSquares(own))
	}
	return sumOfSquares(standard)
}

func sumOfSquares(z []value) value {
	return graph.Dot(zero, len(z), func(i int) (value, value) { return z[i], z[i] })
}

// A piece is a component, stretched, with its share of the slots that a draw chooses among.
type piece struct {
	component
	stretch float64
	slots   int
	owner   int // the fitted component that it speaks for when points are shared out, or -1
}

const slotBits = 12

// pieces gives each component wider companions, and adds two about the origin. They bound the
// weights where the fit is too narrow, and let the estimate meet mass that the search missed. A
// stretch costs more in many dimensions, so it is less there.
func (m *mixture) pieces() (pieces []piece) {
	add := func(c component, stretch, share float64, owner int) {
		pieces = append(pieces, piece{c, stretch, max(1, int(share*(1<<slotBits))), owner})
	}
	origin, root := diagonal(make([]float64, m.Dim), func(int) float64 { return 1 }), math.Sqrt(float64(m.Dim))
	if len(m.Components) == 0 {
		add(origin, 1, 0.25, -1)
		add(origin, 2, 0.25, -1)
		add(origin, 4, 0.5, -1)
		return pieces
	}
	add(origin, 1, 1.0/32, -1)
	add(origin, 2.5, 1.0/32, -1)
	for k, c := range m.Components {
		add(c, 1+0.2/root, c.Share*11/16, -1)
		add(c, 1+1.5/root, c.Share/8, k)
		add(diagonal(c.Mean, func(i int) float64 { return max(1, c.sd(i)) }), 1+0.5/root, c.Share/8, -1)
	}
	spare, largest := 1<<slotBits, 0
	for i, p := range pieces {
		if spare -= p.slots; p.slots > pieces[largest].slots {
			largest = i
		}
	}
	pieces[largest].slots += spare
	return pieces
}

// weigh builds the log of a point's weight against the standard normal, and the number of the
// component that it most likely belongs to.
func (m *mixture) weigh(z []value) (logWeight, owner value) {
	pieces := m.pieces()
	logs, top, best := make([]value, len(pieces)), minusInfinity, minusInfinity
	for i, p := range pieces {
		constant := scalar.Log(float64(p.slots)/(1<<slotBits)) - p.logVolume() - float64(m.Dim)*scalar.Log(p.stretch)
		logs[i] = p.distance(z).FMA(graph.Const(-0.5/p.stretch/p.stretch), graph.Const(constant))
		if top = top.Max(logs[i]); p.owner >= 0 {
			owner, best = logs[i].Greater(best).Select(graph.Const(float64(p.owner)), owner), best.Max(logs[i])
		}
	}
	var sum value
	for _, log := range logs {
		const negligible = -50 // and far from subnormal numbers, which are slow
		sum = sum.Add(vmath.Exp(log.Sub(top).Max(graph.Const(negligible))))
	}
	return sumOfSquares(z).Scale(-0.5).Sub(top).Sub(vmath.LogPositive(sum)), owner
}

func (m *mixture) logWeight(z []value) value {
	logWeight, _ := m.weigh(z)
	return logWeight
}

// draw builds a point of the piece that the first coordinate chooses.
func (m *mixture) draw(src *random.Source) (z []value, logWeight value) {
	pieces, slots := m.pieces(), make([]float64, 0, 1<<slotBits)
	for i, p := range pieces {
		slots = append(slots, slices.Repeat([]float64{math.Float64frombits(uint64(i))}, p.slots)...)
	}
	chosen := graph.NewTable(slots).Lookup(src.Bits().ShiftRight(64 - slotBits))
	entries := make([]float64, len(pieces))
	lookup := func(of func(p *piece) float64) value {
		for i := range pieces {
			entries[i] = of(&pieces[i])
		}
		if slices.Min(entries) == slices.Max(entries) {
			return graph.Const(entries[0])
		}
		return graph.NewTable(entries).Lookup(chosen)
	}
	normals, z := make([]value, m.Dim), make([]value, m.Dim)
	for i := range z {
		normals[i], z[i] = vmath.InvPhiUniform(src.Uniform()), lookup(func(p *piece) float64 { return p.Mean[i] })
		width := len(slices.MaxFunc(pieces, func(a, b piece) int { return len(a.Factor[i]) - len(b.Factor[i]) }).Factor[i])
		for j := i + 1 - width; j <= i; j++ {
			z[i] = normals[j].FMA(lookup(func(p *piece) float64 { return p.stretch * p.entry(i, j) }), z[i])
		}
	}
	return z, m.logWeight(z)
}
