package mcmc

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/rng"
)

// A schedule is how a method warms up. Lengths are in iterations.
type schedule struct {
	firstWindow   int     // the length of the first window
	minWindow     int     // that of the shortest in which chains can be said to agree
	finalWindow   int     // that of a window in which only the step is tuned
	maxIterations int     // that of the whole warm-up
	maxDraws      int     // the most draws kept of a window; a longer one is thinned
	acceptance    float64 // to aim at
	gain          float64 // summed over a window
}

func (j *job) schedule() schedule {
	var s schedule
	switch j.Method {
	case NUTS:
		s = schedule{firstWindow: 4, minWindow: 16, finalWindow: 10, maxIterations: 1500, maxDraws: 48, acceptance: 0.8, gain: 12}
	case Metropolis:
		s = schedule{
			firstWindow: 24 + 8*j.Dim, minWindow: 128, finalWindow: 128, maxIterations: 50_000 + 5000*j.Dim, maxDraws: 96,
			acceptance: 0.27 + 0.17/float64(j.Dim), gain: 16,
		}
	case Componentwise:
		s = schedule{firstWindow: 16, minWindow: 64, finalWindow: 64, maxIterations: 50_000, maxDraws: 64, acceptance: 0.3, gain: 16}
	default:
		s = schedule{firstWindow: 8, minWindow: 32, finalWindow: 8, maxIterations: 20_000, maxDraws: 64, acceptance: sliceTravel, gain: 12}
	}
	const maxValuesInWindow = 1 << 17 // of one chain
	s.maxDraws = max(16, min(s.maxDraws, maxValuesInWindow/max(j.Dim, 1)))
	if j.Method != Gibbs {
		s.acceptance = cmp.Or(j.Acceptance, s.acceptance)
	}
	return s
}

// tuned reports whether warm-up has anything to tune.
func (j *job) tuned() bool { return j.Step == 0 && !j.Conditional && !j.OwnProposal }

// idealStep is about the best step for a normal target that the metric has whitened.
func (j *job) idealStep() float64 {
	if j.Method == NUTS {
		return 1.3 / math.Sqrt(math.Sqrt(float64(j.Dim)))
	}
	return 2.38 / math.Sqrt(float64(j.Dim))
}

func (j *job) firstSteps() []float64 {
	switch j.Method {
	case NUTS:
		return []float64{cmp.Or(j.Step, j.idealStep()/4)}
	case Metropolis:
		return []float64{cmp.Or(j.Step, j.idealStep())}
	default:
		return slices.Repeat([]float64{cmp.Or(j.Step, 2)}, j.Dim)
	}
}

// adaptedStep lengthens a step after an acceptance above the aim, and shortens it after one below.
func adaptedStep(step, acceptance, aim, gain graph.Value) graph.Value {
	miss := acceptance.Sub(aim)
	factor := miss.Abs().FMA(gain, graph.Const(1))
	step = step.Mul(miss.Less(graph.Const(0)).Select(factor.Inverse(), factor))
	return step.Max(graph.Const(1e-300)).Min(graph.Const(1e300))
}

func nudged(step, acceptance float64, b *block) float64 {
	return adaptedStep(graph.Const(step), graph.Const(acceptance), graph.Const(b.acceptance), graph.Const(b.gain)).Float()
}

// medianStep returns the median over the chains of one of their steps.
func (g *group) medianStep(i int) float64 {
	steps := make([]float64, len(g.Chains))
	for k, c := range g.Chains {
		steps[k] = c.Steps[i]
	}
	return median(steps)
}

func (g *group) poolSteps() {
	for i := range g.Chains[0].Steps {
		pooled := g.medianStep(i)
		for _, c := range g.Chains {
			c.Steps[i] = pooled
		}
	}
}

func (g *group) scaleSteps(factor float64) {
	for _, c := range g.Chains {
		c.Steps[0] *= factor
	}
}

// adaptStepOfNUTS ends a window in which the step was fixed, and reports whether it can stay.
func (g *group) adaptStepOfNUTS(b *block) (steady bool) {
	if b.draws >= shortestSegment*segmentsInChain(len(g.Chains)) {
		// The final metric may mix better than the last one did, and the less of two estimates
		// offsets taking the worst of many coordinates.
		g.Correlation = min(g.Correlation, newWindow(g.Chains).compare().perIteration(b))
	}
	divergent := g.share(func(m move) bool { return m.divergent }) / float64(b.thin)
	if divergent > 0.05 { // many halvings are wasted on walls
		g.MaxHalvings = wallHalvings
	}
	// Where the curvature varies much, as along a bent valley, a step that suits the bulk has to be
	// halved all through the tails. Trees end early there, so chains would seldom get in or out.
	irreversible := g.share(func(m move) bool { return m.irreversible }) / float64(b.thin)
	g.Jittered = irreversible > 0.05 && g.Correlation > 0.5
	return g.steadyStep(b.acceptance)
}

// jitter returns how often the step of one tree is halved: k times with a chance in proportion to
// 2⁻ᵏ, so that each length of step has the same share of the work.
func jitter(r *rng.Stream) (halvings uint8) {
	const lengths = 4
	return uint8(lengths - bits.Len(uint(1+pick(r, 1<<lengths-1))))
}

// steadyStep corrects the step of NUTS after a window in which it was fixed, and reports whether
// it was about right.
func (g *group) steadyStep(aim float64) bool {
	rejected, count := 0.0, 0.0
	for _, c := range g.Chains {
		for _, m := range c.trace.moves {
			rejected, count = rejected+1-m.acceptance, count+1
		}
	}
	// The share that is rejected grows as the square or the cube of the step.
	ratio := clamp((1-aim)*count/max(rejected, 0), 0.1, 3)
	fourthRoot := math.Sqrt(math.Sqrt(ratio))
	g.scaleSteps(fourthRoot * math.Sqrt(fourthRoot))
	return ratio > 0.7 && ratio < 1.6
}

// share returns that of the draws of the last block whose move has a property.
func (g *group) share(has func(m move) bool) float64 {
	count, all := 0.0, 0.0
	for _, c := range g.Chains {
		for _, m := range c.trace.moves {
			if all++; has(m) {
				count++
			}
		}
	}
	return count / all
}

// lengthenTrees gives NUTS longer trees of shorter steps, where gradients are cheap beside the rest of
// a run. A tree whose halves are nearly half a period apart puts each draw across the mean from the
// last, which about halves the draws that a mean needs.
func (g *group) lengthenTrees(j *job) {
	const across, shorter, worthwhile = 2.8, 0.8, 1.6
	tuned, depth := g.medianStep(0), 2
	if tuned > 0.75*across/2 { // four points are as good
		return
	}
	step := func() float64 { return math.Ldexp(across, 1-depth) }
	for step() > shorter*tuned && depth < j.MaxDepth {
		depth++
	}
	effort := max(math.Ldexp(1, depth)-1, g.EvaluationsEach*tuned/step())
	if leapfrog := g.evaluationCost(j); step() > tuned || effort*leapfrog+j.drawCost() > worthwhile*(g.EvaluationsEach*leapfrog+j.drawCost()) {
		return
	}
	stretch := effort * step() / (g.EvaluationsEach * tuned)
	g.scaleSteps(step() / tuned)
	g.MinDepth, g.EvaluationsEach, g.Correlation = depth, effort, exp(log(g.Correlation)*stretch)
}
