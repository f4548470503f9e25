package dist

import (
	"math"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// A staircase draws counts exactly, by rejection under a step function that hugs their masses. Each
// stair has a sure part, under all of its masses, and a doubtful part above that. Vector code picks
// a part and a count within it. Go decides the few draws in a thousand that are doubtful.
type staircase struct {
	of     *Univariate
	stairs []stair
	parts  aliasTable // the sure parts of the stairs, and then the doubtful ones
}

// A stair is width counts from the first on, with bounds on their masses.
type stair struct{ first, width, low, high float64 }

// newStair returns the stair from one knot to just before the next.
func newStair(a, b knot) stair {
	if b.count-a.count == 1 {
		b.mass = a.mass
	}
	return stair{a.count, b.count - a.count, min(a.mass, b.mass), max(a.mass, b.mass)}
}

func (s stair) sure() float64     { return s.low * s.width }
func (s stair) doubtful() float64 { return (s.high - s.low) * s.width }

// fineStairs is the doubtful part of each stair that makes a few thousand of them.
const fineStairs = 1e-6

// newStaircase cuts an outline into stairs of at most some doubt, and reports whether they hug the masses.
func newStaircase(d *Univariate, knots []knot, mostDoubt float64) (*staircase, bool) {
	for masses, before := d.massEvaluator(), 0; len(knots) > before; {
		before, knots = len(knots), refine(knots, masses, mostDoubt)
	}
	n := len(knots) - 1
	s, weights, sure, doubtful := &staircase{of: d, stairs: make([]stair, n)}, make([]float64, 2*n), 0.0, 0.0
	for i := range s.stairs {
		s.stairs[i] = newStair(knots[i], knots[i+1])
		weights[i], weights[n+i] = s.stairs[i].sure(), s.stairs[i].doubtful()
		sure, doubtful = sure+weights[i], doubtful+weights[n+i]
	}
	const rounding = 1e-9
	if !(doubtful < 0.1 && sure < 1+rounding && sure+doubtful > 1-rounding) {
		return nil, false
	}
	s.parts = newAliasTable(weights)
	return s, true
}

// refine splits the stairs that have too large a doubtful part.
func refine(knots []knot, masses *evaluator, mostDoubt float64) []knot {
	const mostParts, mostKnots = 64, 1 << 16
	if len(knots) > mostKnots {
		return knots
	}
	var counts []float64
	for i, k := range knots[1:] {
		s := newStair(knots[i], k)
		// The doubt of a part falls with the square of its width. Above 2⁵³ counts are far apart.
		parts := min(math.Ceil(math.Sqrt(s.doubtful()/mostDoubt)), mostParts, s.width, math.Floor(s.width/k.count*0x1p53))
		for j := 1.0; j < parts; j++ {
			counts = append(counts, s.first+math.Floor(j*s.width/parts))
		}
	}
	values := make([]float64, len(counts))
	masses.eval(counts, values)
	merged := make([]knot, 0, len(knots)+len(counts))
	for _, k := range knots {
		for ; len(counts) > 0 && counts[0] <= k.count; counts, values = counts[1:], values[1:] {
			if counts[0] < k.count && counts[0] > merged[len(merged)-1].count {
				merged = append(merged, knot{counts[0], values[0]})
			}
		}
		merged = append(merged, k)
	}
	return merged
}

func (s *staircase) recipe() recipe {
	// A doubtful part comes out as minus its number.
	n := len(s.stairs)
	firsts, widths := make([]float64, 2*n), make([]float64, 2*n)
	for i, st := range s.stairs {
		firsts[i], widths[i], firsts[n+i] = st.first, st.width, -float64(n+i)
	}
	first, width := graph.NewTable(firsts), graph.NewTable(widths)
	return newNumberLoop(func(a *density.Attempt) graph.Value {
		part := s.parts.index(a.Bits())
		return a.Uniform().Mul(width.Lookup(part)).Floor().Add(first.Lookup(part))
	}).compile().then(func(r *rng.Stream, counts []float64) {
		for i, k := range counts {
			if k < 0 {
				counts[i] = s.decide(r, int(-k))
			}
		}
	})
}

// decide accepts or rejects a point of a part, and draws again until one is accepted.
func (s *staircase) decide(r *rng.Stream, part int) float64 {
	for n := len(s.stairs); ; part = s.parts.draw(r.Uint64()) {
		st := s.stairs[part%n]
		k := st.first + math.Floor(r.Float64()*st.width)
		if part < n || math.FMA(r.Float64(), st.high-st.low, st.low) < s.of.Prob(k) {
			return k
		}
	}
}
