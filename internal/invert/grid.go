package invert

import (
	"math"
	"math/bits"
)

// A Grid is a table recast for speed: a polynomial for each of some equal stretches of u, so that
// no search is needed. The few stretches that none fits, mostly in the tails, go to the table.
type Grid struct {
	table *Table
	cells []polynomial // in the place within the stretch, from 0 to 1; NaN if there is none
}

// Grid returns the grid, whose quantiles keep within the table's accuracy.
func (t *Table) Grid() *Grid {
	n := 1024
	if t.whole {
		n = min(max(n, 1<<bits.Len(uint(16*len(t.pieces)))), 1<<15)
	}
	g, width := &Grid{t, make([]polynomial, n)}, 1/float64(n)
	for i := range g.cells {
		// Rounding could take a polynomial at an end out of the range.
		if i == 0 || i == n-1 || !t.refit(&g.cells[i], float64(i)*width, width) {
			g.cells[i][0] = math.NaN()
		}
	}
	return g
}

// refit interpolates the quantiles over a stretch, and reports whether that is close enough
// between its nodes and wherever two pieces meet.
func (t *Table) refit(c *polynomial, start, width float64) bool {
	first, final := t.find(start), t.find(start+width)
	if p := &t.pieces[first]; first == final {
		*c = p.c.stretched((start-p.start)*p.scale, width*p.scale)
		return true
	}
	shares, x := &chebyshev().shares, nodes{}
	for j, share := range shares {
		x[j] = t.pieces[t.find(start+share*width)].quantile(start + share*width)
	}
	*c = throughEvenNodes(shares, &x)
	rise := x[last] - x[0]
	allowed := rise/width*Tolerance/3 + math.Abs(x[0])*0x1p-52
	for j := 1; j < last; j += 2 {
		if !(math.Abs(c.at(shares[j])-x[j]) <= allowed) {
			return false
		}
	}
	for i := first + 1; i <= final; i++ {
		p := &t.pieces[i]
		y, slope := c.at((p.start-start)/width), p.c[1]*p.scale*width
		if !(max(math.Abs(y-p.c[0]), math.Abs(y-t.pieces[i-1].c.at(1))) <= allowed && slope > rise/2) {
			return false
		}
	}
	return true
}

// stretched returns the polynomial whose value at s is that of c at origin + scale·s.
func (c polynomial) stretched(origin, scale float64) polynomial {
	power := 1.0
	for i := range c {
		for j := degree - 1; j >= i; j-- {
			c[j] += origin * c[j+1]
		}
		c[i], power = c[i]*power, power*scale
	}
	return c
}

// Quantiles replaces each u, which is at least 0 and below 1, with its quantile.
func (g *Grid) Quantiles(us []float64) {
	cells, n := g.cells, float64(len(g.cells))
	for k, u := range us {
		i := int(u * n)
		x := cells[i].at(u*n - float64(i))
		if math.IsNaN(x) {
			x = g.table.Quantile(u)
		}
		us[k] = x
	}
	if g.table.whole {
		for k, x := range us {
			us[k] = math.Floor(x)
		}
	}
}
