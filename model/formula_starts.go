package model

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/formula"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// Start implements [mcmc.Model].
func (d *Density) Start(chain int, x []float64) (complete bool, err error) {
	switch {
	case len(d.starts) > 0:
		return d.givenStart(x)
	case len(d.remote) > 0 && d.onlyRemote:
		copy(x, d.remote[chain%len(d.remote)])
	case len(d.remote) > 0 && chain%4 == 1:
		copy(x, d.remote[chain/4%len(d.remote)])
	}
	return false, nil
}

// givenStart overwrites the coordinates of the variables that have starting values.
func (d *Density) givenStart(x []float64) (complete bool, err error) {
	complete = len(d.starts) == len(x)
	v := formula.Values{}
	for i, r := range d.ranges {
		low, high, err := v.Bounds(r.Low, r.High)
		start, given := d.starts[r.Name]
		if given && err == nil {
			u := constraint.Unbound(graph.Const(start.value), low, high).Float()
			if !math.IsNaN(u) && !math.IsInf(u, 0) {
				x[i] = u
			} else {
				err = start.Errorf("%s must start strictly between %v and %v", r.Name, low.Float(), high.Float())
			}
		}
		if err != nil && (complete || len(formula.Variables(r.Low))+len(formula.Variables(r.High)) == 0) {
			return false, err
		} else if err != nil { // another random start may leave room for it
			x[i] = math.NaN()
		}
		v[r.Name], _ = constraint.Bound(graph.Const(x[i]), low, high)
	}
	return complete, nil
}

// A trialStart is a position, with the cell between the formula's landmarks that it lies in.
type trialStart struct {
	position []float64
	cell     uint64
	logMass  float64 // a rough guess at that of the cell
}

// findRemoteStarts looks between the numbers in the formula for mass that random starts would miss,
// as in (0 < x < 1) + (1000 < x < 1001). Chains that start there keep the verdict from passing a
// run that has seen only a part of the density.
func (d *Density) findRemoteStarts(logDensity *graph.Function) {
	const (
		mostVariables       = 10
		ordinaryTries, more = 32, 160
		negligible          = 15 // below the greatest log mass
	)
	if len(d.starts) > 0 || len(d.ranges) > mostVariables {
		return
	}
	landmarks := formula.Landmarks(d.written)
	if !anyRemote(landmarks) {
		return
	}
	var trials []trialStart
	stream, ordinary, greatest := rng.New(0), map[uint64]bool{}, math.Inf(-1)
	for try := range ordinaryTries + more {
		t := d.tryStart(stream, landmarks, try >= ordinaryTries)
		if t.logMass += logDensity.Apply(density.Numbers(t.position)...)[0].Float(); math.IsNaN(t.logMass) || math.IsInf(t.logMass, 0) {
			continue
		}
		trials, greatest = append(trials, t), max(greatest, t.logMass)
		ordinary[t.cell] = ordinary[t.cell] || try < ordinaryTries
		d.onlyRemote = d.onlyRemote || len(trials) == 1 && try >= ordinaryTries
	}
	// The first start of each cell comes before the second of any.
	var later [][]float64
	taken := map[uint64]bool{}
	for _, t := range trials {
		switch {
		case ordinary[t.cell] || t.logMass < greatest-negligible:
		case taken[t.cell]:
			later = append(later, t.position)
		default:
			d.remote, taken[t.cell] = append(d.remote, t.position), true
		}
	}
	d.remote = append(d.remote, later...)
}

// anyRemote reports whether the landmarks mark out a place that is far from 0, or narrow.
func anyRemote(landmarks map[string][]float64) bool {
	const far, narrow = 4, 0.05
	for _, list := range landmarks {
		for i, x := range list {
			if math.Abs(x) > far || i > 0 && x-list[i-1] < narrow {
				return true
			}
		}
	}
	return false
}

// tryStart returns a random position: one like the sampler's own, or one placed by the landmarks.
func (d *Density) tryStart(stream *rng.Stream, landmarks map[string][]float64, placed bool) (t trialStart) {
	v := formula.Values{}
	for _, r := range d.ranges {
		low, high, _ := v.Bounds(r.Low, r.High) // a failure leaves no finite density
		u, marks := graph.Const(4*stream.Float64()-2), landmarks[r.Name]
		if placed && len(marks) > 0 {
			x, width := nearLandmark(stream, marks)
			u, t.logMass = constraint.Unbound(graph.Const(x), low, high), t.logMass+vmath.Log(graph.Const(width)).Float()
		}
		x, logJacobian := constraint.Bound(u, low, high)
		if placed && len(marks) > 0 {
			t.logMass -= logJacobian.Float()
		}
		gap, _ := slices.BinarySearch(marks, x.Float())
		v[r.Name], t.position, t.cell = x, append(t.position, u.Float()), graph.Mix(t.cell, uint64(gap+1))
	}
	return t
}

// nearLandmark returns a point to one side of a landmark, within a width that stops at the next.
func nearLandmark(stream *rng.Stream, marks []float64) (x, width float64) {
	i, side := int(stream.Uint64()%uint64(len(marks))), int(stream.Uint64()%2)*2-1
	width = 1
	if next := i + side; next >= 0 && next < len(marks) {
		if gap := math.Abs(marks[next] - marks[i]); gap < 1 || stream.Uint64()%2 == 0 {
			width = gap
		}
	}
	return math.FMA(float64(side)*width, stream.Float64(), marks[i]), width
}
