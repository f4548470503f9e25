package mcmc

import (
	"math"
	"math/bits"

	"github.com/carlo-mc/carlo/draws"
)

// A group is up to GroupSize chains that warm up together, with what they have learnt.
type group struct {
	Chains      []*chain
	Metric      *metric
	Regressions []regression
	Stage       stage
	Coverage    coverage

	Window          int     // the length of the next window
	Windows         int     // those so far in this stage
	Iterations      int     // of warm-up
	Dropped         int     // the draws of warm-up, after which kept ones are numbered
	Correlation     float64 // of successive iterations, in the slowest coordinate
	EvaluationsEach float64 // evaluations of the density in an iteration of a chain, lately
	Agreed          bool    // whether the chains did so before warm-up ended
	Separate        bool    // or whether it ended because they never would
	MinDepth        int     // of a tree of NUTS
	MaxHalvings     int     // of a step of NUTS
	Jittered        bool    // whether some trees of NUTS take much shorter steps
	Improper        string  // a parameter in whose tail the mass does not fall off
	Restarted       []int   // the chains that were moved out of regions of negligible mass
	Evaluations     int     // of the density, over all chains and stages
	InWarmup        int     // those of them that warm-up took
	Kept            int     // draws of each chain

	WarmupDraws []warmupWindow // if wanted
}

// A warmupWindow holds the draws of a window that began after so many iterations.
type warmupWindow struct {
	Table       *draws.Table
	After, Thin int
}

// A stage is a part of a group's life.
type stage uint8

const (
	unstarted stage = iota
	// In adaptingMetric, each chain tunes its own step. Windows grow, and the metric is refitted after
	// each, until the chains agree.
	adaptingMetric
	// In adaptingStep, the metric is fixed, and the pooled step is tuned until it is steady.
	adaptingStep
	sampling
)

func (g *group) beginWarmup(j *job) {
	s := j.schedule()
	g.Stage, g.Window = adaptingMetric, s.firstWindow
	if j.Warmup == NoWarmup {
		g.Stage = sampling
	}
}

// finalIterations is the part of a warm-up of fixed length that is left to tune the step.
func (j *job) finalIterations() int {
	if j.tuned() {
		return j.Warmup / 4
	}
	return 0
}

// newBlock returns a block, of no length yet, that goes on from where the group is.
func (g *group) newBlock(j *job) *block {
	return &block{
		seed: j.Seed, first: g.Dropped + g.Kept, metric: g.Metric, regressions: g.Regressions,
		minDepth: g.MinDepth, maxDepth: j.MaxDepth, maxHalvings: g.MaxHalvings, jittered: g.Jittered,
	}
}

// nextWindow returns the block that warm-up runs next.
func (g *group) nextWindow(j *job) *block {
	s, parts := j.schedule(), segmentsInChain(len(g.Chains))
	iterations := g.Window * parts
	if j.Warmup > 0 {
		left := j.Warmup - g.Iterations
		if g.Stage == adaptingMetric {
			left -= j.finalIterations()
		}
		if left < 2*iterations {
			iterations = left
		}
	}
	b := g.newBlock(j)
	b.acceptance, b.jittered = s.acceptance, false // tuning must see the step itself
	b.thin = max(1, (iterations+s.maxDraws*parts/2)/(s.maxDraws*parts))
	b.draws = iterations / b.thin
	switch {
	case !j.tuned():
	case j.Method != NUTS:
		b.gain = s.gain / float64(min(max(iterations, s.firstWindow), 8*s.minWindow))
	case g.Stage == adaptingMetric:
		// Deep trees are wasted on a poor metric, and short ones are enough to fit a better.
		b.gradients, b.maxDepth = true, min(j.MaxDepth, 2*(bits.Len(uint(g.Window))-1))
		b.gain = s.gain / float64(min(g.Window, 2*s.minWindow))
		const windowsToArrive = 7 // at the mass of most targets; after them, chains still falling are helped
		b.greedy = g.Windows >= windowsToArrive
	}
	return b
}

// adapt ends a window of warm-up, whose draws are in the chains' traces.
func (g *group) adapt(j *job, b *block, evaluations int, f *fitter) {
	g.Iterations += b.draws * b.thin
	g.Dropped += b.draws
	g.Windows++
	g.InWarmup = g.Evaluations
	g.EvaluationsEach = float64(evaluations) / float64(b.draws*b.thin*len(g.Chains))
	if g.Stage == adaptingMetric {
		g.adaptMetric(j, b, f)
	} else {
		g.adaptStep(j, b)
	}
}

// compareChains compares the chains in a window, mends what it can, and sets the length of the next.
func (g *group) compareChains(j *job, b *block, f *fitter) {
	w, least := newWindow(g.Chains), j.schedule().minWindow
	c := w.compare()
	g.Agreed, g.Correlation = c.agree() && g.Window >= least, c.perIteration(b)
	if !j.Conditional {
		g.Coverage.addWarmup(w)
	}
	levelled := g.restartLaggards(j, w)
	g.Separate = levelled && c.separate(w.length)
	if j.tuned() {
		f.random.Seed(j.Seed, g.Chains[0].key(b.first, forMetric))
		g.refit(j, w, f, levelled)
	}
	switch {
	case levelled && g.Window < least:
		g.Window = min(2*g.Window, least)
	case levelled:
		g.Window += g.Window / 2
	default: // while chains are falling, frequent refits help most
		g.Window += max(1, g.Window*min(g.Windows, 24)/64)
	}
}

func (g *group) adaptMetric(j *job, b *block, f *fitter) {
	s, parts := j.schedule(), segmentsInChain(len(g.Chains))
	if b.draws >= shortestSegment*parts && 2*b.draws*b.thin >= g.Window*parts { // not the stub of a fixed warm-up
		g.compareChains(j, b, f)
	}
	done := g.Agreed || g.Separate || g.Iterations >= s.maxIterations*parts || g.overBudget(j)
	if j.Warmup > 0 {
		done = g.Iterations >= j.Warmup-j.finalIterations()
	}
	if !done {
		return
	}
	// Slow chains need long to show the step all that it will meet, but no step will reconcile
	// chains that disagree.
	g.Stage, g.Window, g.Windows = adaptingStep, max(s.finalWindow, g.Window/4), 0
	if !g.Agreed {
		g.Window = min(g.Window, 4*s.finalWindow)
	}
	if j.tuned() {
		g.MaxHalvings = maxHalvings
	}
	if g.poolSteps(); !j.tuned() || g.Iterations == j.Warmup {
		g.Stage = sampling
	}
}

// overBudget reports whether chains that still disagree have had a long and costly warm-up.
func (g *group) overBudget(j *job) bool {
	const iterations, evaluations = 1000, 200_000 // of a chain
	return g.Iterations >= iterations && g.Evaluations >= evaluations*len(g.Chains) && g.work(j) > 5*secondOfWork
}

func (g *group) refit(j *job, w *window, f *fitter, levelled bool) {
	old := g.Metric
	switch j.Method {
	case NUTS:
		if g.Metric = f.fisher(w, old); !levelled || g.Metric.Shape.diagonal() != old.Shape.diagonal() {
			g.scaleSteps(math.Sqrt(j.idealStep() / g.medianStep(0)))
		}
	case Gibbs:
		if g.Regressions = nil; levelled && g.Window >= j.schedule().minWindow/2 {
			g.Regressions = f.regressions(w)
		}
	case Metropolis:
		if g.Metric = f.covariance(w, old); g.Metric != old {
			g.scaleSteps(j.idealStep() / g.medianStep(0))
			// Early draws can lie along a line. Chains then settle along it, while the walk is
			// still widening across it.
			if g.Metric.outgrows(old) {
				g.Agreed, g.Separate = false, false
			}
		}
	}
}

func (g *group) adaptStep(j *job, b *block) {
	const maxWindows = 8
	steady := true
	if j.Method == NUTS {
		steady = g.adaptStepOfNUTS(b)
	} else {
		g.poolSteps()
	}
	if j.Warmup > 0 {
		g.Window += g.Window / 2
		steady = g.Iterations >= j.Warmup
	}
	if steady || j.Warmup == 0 && g.Windows >= maxWindows {
		if g.Stage = sampling; j.Method == NUTS && j.Acceptance == 0 && !g.Jittered {
			g.lengthenTrees(j)
		}
	}
}
