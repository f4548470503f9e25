package invert

import (
	"math"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A first panel spans only panelProbes probes, so that its nodes miss little that they saw, or
// smoothProbes where they saw nothing but a smooth curve.
const panelProbes, smoothProbes = 16, 80

// tabulate builds the table over the stretches that hold mass.
func (s *survey) tabulate(b *builder) (*Table, error) {
	b.measure, b.doubt = s.measure, s.doubt
	masses := s.masses
	if s.whole {
		b.enumerate, b.spiky = s.enumerate, s.spiky
	}
	if b.spiky {
		var leftOut float64
		masses, leftOut = s.bridged(b.floor)
		b.doubt += leftOut
	}
	holdsMass := func(i int) bool { return masses[i] >= negligible/100 }
	for i := 0; i < len(s.probes); i++ {
		if !holdsMass(i) {
			continue
		}
		start := s.probes[i].x
		if p, ok := s.poles[start]; ok {
			mass := scalar.Exp(p.logMass - s.logMass)
			b.pieces, b.doubt = append(b.pieces, p.piece(mass)), b.doubt+mass*p.doubt
			continue
		}
		for first, most := i, smoothProbes; i+1 < min(first+most, len(s.probes)) && holdsMass(i+1) && !s.breaks[i+1]; i++ {
			if most == smoothProbes && !s.isSmoothAt(i+1) {
				most = panelProbes
			}
		}
		end := s.probes[i].x + 1 // past the last whole number
		if i+1 < len(s.probes) {
			end = s.probes[i+1].x
		}
		if err := b.cover(start, end); err != nil {
			return nil, err
		}
	}
	t, err := b.table()
	if err == nil {
		t.LogMass, t.whole = t.LogMass+s.logMass, s.whole
	}
	return t, err
}

// isSmoothAt reports whether the probes about one lie so close to a parabola that no mass that
// matters can hide in the difference.
func (s *survey) isSmoothAt(i int) bool {
	if i < 2 || i+1 >= len(s.probes) {
		return false
	}
	a, b, c, d := s.probes[i-2], s.probes[i-1], s.probes[i], s.probes[i+1]
	before, slope := (b.y-a.y)/(b.x-a.x), (c.y-b.y)/(c.x-b.x)
	predicted := c.y + (d.x-c.x)*(slope+(slope-before)*(d.x-b.x)/(c.x-a.x))
	return math.Abs(d.y-predicted)*s.masses[i] < Tolerance/10
}

// measure integrates the density over a panel.
func (s *survey) measure(p *panel) error {
	width, f := p.x[last]-p.x[0], &p.scratch[0]
	if s.whole {
		s.interpolate(p)
	} else {
		s.Eval(p.x[:], f[:])
	}
	shift, bad := scalar.Log(width)-s.logMass, 0
	for j, log := range f {
		if f[j] = scalar.Exp(log + shift); !(log < math.Inf(1)) {
			if f[j], bad = 0, bad+1; bad > 2 && !s.narrow(width/panelProbes) && p.x[j] != p.x[j-1] {
				return s.badValue(p.x[j-1]/2 + p.x[j]/2)
			}
		}
	}
	p.integrate(f)
	return nil
}

// interpolate gives the logarithms of a density whose integral from k to k + 1 is nearly the mass of k.
func (s *survey) interpolate(p *panel) {
	f, above, k := &p.scratch[0], &p.scratch[1], &p.scratch[2]
	for j, x := range p.x {
		k[j] = max(math.Floor(x-0.5), s.Low)
	}
	s.Eval(k[:], f[:])
	for j := range k {
		k[j] = min(k[j]+1, s.High)
	}
	s.Eval(k[:], above[:])
	for j, x := range p.x {
		_, share := math.Modf(math.Abs(x - 0.5))
		if x < 0.5 && share > 0 {
			share = 1 - share
		}
		f[j] = scalar.LogSumExp(f[j]+scalar.Log1p(-share), above[j]+scalar.Log(share))
	}
}

// enumerate appends a piece for each whole number from start to just before end.
func (s *survey) enumerate(pieces []piece, start, end float64) ([]piece, error) {
	ks := make([]float64, int(end-start))
	for i := range ks {
		ks[i] = start + float64(i)
	}
	logs := make([]float64, len(ks))
	s.Eval(ks, logs)
	for i, log := range logs {
		if !(log < math.Inf(1)) {
			return nil, s.badValue(ks[i])
		}
		if mass := scalar.Exp(log - s.logMass); mass > 0 {
			pieces = append(pieces, piece{scale: mass, c: polynomial{ks[i]}})
		}
	}
	return pieces, nil
}
