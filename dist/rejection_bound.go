package dist

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/invert"
	"github.com/carlo-mc/carlo/internal/scalar"
	"github.com/carlo-mc/carlo/rng"
)

// A pilot is some proposals, made before any draw.
type pilot struct {
	points, ratios []float64 // those at which the target is positive
	proposed       int
	stream         *rng.Stream
}

// survey sets the bound and the masses.
func (r *Rejection) survey(given float64) error {
	p, err := r.newPilot()
	if err != nil {
		return err
	}
	wide, err := r.measure(p)
	if err != nil {
		return err
	}
	x, highest := r.highestRatio(p, wide)
	// The margin covers rounding and, in several dimensions, a search that ends just short.
	margin := 1e-7 + 1e-13*math.Abs(highest)
	if r.Dim() > 1 {
		margin = 1e-3
	}
	const typed = 1e-4 // the least bound, rounded down to a few digits, is taken to mean itself
	if r.logBound = scalar.Log(given); given > 0 && highest > r.logBound+typed {
		return r.fault(x, highest)
	} else if highest+1e-7 > r.logBound {
		r.logBound = highest + margin
	}
	switch {
	case r.Acceptance() >= leastAcceptance:
		return nil
	case given > 0 && r.logBound > highest+1:
		return fmt.Errorf("%w: about %.2g with a bound of %s, where %s would do", ErrHopeless, r.Acceptance(), expText(r.logBound), expText(highest+margin))
	case len(p.ratios) < p.proposed/10_000:
		return fmt.Errorf("%w: the target is positive at only %d of %d proposals", ErrHopeless, len(p.ratios), p.proposed)
	case highest > 700:
		return fmt.Errorf("%w: there is no usable bound, as the target outgrows the proposal towards %s", ErrHopeless, pointText(x))
	default:
		return fmt.Errorf("%w: the proposal is far too thin at %s, where the target is %s times it", ErrHopeless, pointText(x), expText(highest))
	}
}

func (r *Rejection) newPilot() (*pilot, error) {
	const batch, enough, most = 1 << 12, 64, 1 << 22
	p := &pilot{stream: rng.New(0x626f756e64)}
	proposer, points, ratios := r.proposal.proposer(p.stream), make([]float64, batch*r.Dim()), make([]float64, batch)
	for ; p.proposed < batch*min(r.Dim()*r.Dim(), 8) || len(p.ratios) < enough && p.proposed < most; p.proposed += batch {
		proposer.fill(points)
		r.ratio.eval(points, ratios)
		for i, ratio := range ratios {
			if x := points[i*r.Dim():][:r.Dim()]; math.IsNaN(ratio) {
				return nil, r.fault(x, ratio)
			} else if !math.IsInf(ratio, -1) {
				p.points, p.ratios = append(p.points, x...), append(p.ratios, ratio)
			}
		}
	}
	if len(p.ratios) == 0 {
		return nil, fmt.Errorf("%w: the target is 0 at each of %d proposals", ErrHopeless, p.proposed)
	}
	return p, nil
}

// highestRatio searches for the greatest ratio, starting from the pilot and from other points.
func (r *Rejection) highestRatio(p *pilot, others []float64) (x []float64, logRatio float64) {
	// Where the target is negligible the ratio does not matter, and may be only rounding error.
	floor := graph.Const(r.usualLogTarget(p) - 50 - 3*float64(r.Dim()))
	ratio := func(x []graph.Value) graph.Value {
		return floor.LessEq(r.target.log(x)).Select(r.logRatio(x).Max(negativeInfinity()), negativeInfinity())
	}
	starts := slices.Concat(p.points, others, r.peaks(others, p.stream))
	if r.Dim() == 1 {
		part := r.proposal.parts[0]
		problem := r.target.problem(ratio, max(r.low, part.low), min(r.high, part.high))
		starts = append(starts, invert.Maxima(problem, part.Discrete())...)
	}
	return evolve(newEvaluator(r.Dim(), ratio), starts, r.proposal.discrete, p.stream)
}

// usualLogTarget returns the least log target at some of the pilot's points that would be accepted.
// The greatest would not do, since it may be beside a pole.
func (r *Rejection) usualLogTarget(p *pilot) float64 {
	const enough, likely = 16, 2
	least, top, seen := math.Inf(1), slices.Max(p.ratios), 0
	for i, ratio := range p.ratios {
		if ratio >= top-likely && seen < enough {
			least, seen = min(least, r.target.log(density.Numbers(p.points[i*r.Dim():][:r.Dim()])).Float()), seen+1
		}
	}
	return least
}

// peaks climbs the target from some of the points, each on its own, to find modes that lie too far
// out for any proposal to show them.
func (r *Rejection) peaks(starts []float64, stream *rng.Stream) []float64 {
	const climbers, rounds = 1024, 160
	if len(starts) == 0 {
		return nil
	}
	dim := r.Dim()
	target := newEvaluator(dim, func(x []graph.Value) graph.Value { return r.target.log(x).Max(negativeInfinity()) })
	points, trials := slices.Clone(starts[:climbers*dim]), make([]float64, climbers*dim)
	heights, outcomes, steps := make([]float64, climbers), make([]float64, climbers), slices.Repeat([]float64{1}, climbers)
	target.eval(points, heights)
	for range rounds {
		for i, x := range points {
			if trials[i] = x + float64(steps[i/dim]*stream.Normal()); r.proposal.discrete[i%dim] {
				trials[i] = math.Round(trials[i])
			}
		}
		target.eval(trials, outcomes)
		for i, outcome := range outcomes {
			// A step grows and shrinks so that about one in five succeeds.
			if steps[i] *= 0.84; outcome > heights[i] {
				steps[i], heights[i] = steps[i]*2.4, outcome
				copy(points[i*dim:][:dim], trials[i*dim:])
			}
		}
	}
	return points
}

// evolve maximises by differential evolution, which copes with walls and with several peaks, and
// works a batch at a time.
func evolve(f *evaluator, starts []float64, whole []bool, stream *rng.Stream) (x []float64, y float64) {
	dim, heights := f.dim, make([]float64, len(starts)/f.dim)
	f.eval(starts, heights)
	size := lanes * min(2+dim, 16)
	points, values := fittest(starts, heights, size)
	trials, outcomes := make([]float64, len(points)), make([]float64, len(values))
	at := func(i int) []float64 { return points[i*dim:][:dim] }
	pick := func() []float64 { return at(int(stream.Float64() * float64(len(values)))) }
	for generation := 0; generation < 300*min(dim, 20); generation++ {
		top := slices.Index(values, slices.Max(values))
		if values[top]-slices.Min(values) < 1e-9 {
			break
		}
		for i := range values {
			from, a, b, step := at(i), pick(), pick(), 0.3+stream.Float64()
			if stream.Float64() < 0.25 {
				from, step = at(top), step*stream.Float64()
			}
			for j := range dim {
				if trials[i*dim+j] = from[j] + float64(step*(a[j]-b[j])); whole[j] {
					trials[i*dim+j] = math.Round(trials[i*dim+j])
				}
			}
		}
		f.eval(trials, outcomes)
		for i, outcome := range outcomes {
			if outcome >= values[i] {
				values[i] = outcome
				copy(at(i), trials[i*dim:])
			}
		}
	}
	top := slices.Index(values, slices.Max(values))
	return at(top), values[top]
}

// fittest returns the n points of greatest height, with their heights.
func fittest(points, heights []float64, n int) (kept, keptHeights []float64) {
	var order []int
	for i, height := range heights {
		if len(order) < n || height > heights[order[n-1]] {
			place, _ := slices.BinarySearchFunc(order, height, func(j int, h float64) int { return cmp.Compare(h, heights[j]) })
			order = slices.Insert(order[:min(len(order), n-1)], place, i)
		}
	}
	dim := len(points) / len(heights)
	for _, i := range order {
		kept, keptHeights = append(kept, points[i*dim:][:dim]...), append(keptHeights, heights[i])
	}
	return kept, keptHeights
}
