package mcmc

import (
	"math"
	"math/bits"

	"github.com/carlo-mc/carlo/draws"
)

// A group is up to GroupSize chains that warm up together, with what they have learnt.
type group struct {
	Chains []*chain
	Metric *metric
	Stage  stage
	Survey survey

	Window      int     // the length of the next window
	Windows     int     // those so far in this stage
	Iterations  int     // of warm-up
	Dropped     int     // the draws of warm-up, after which kept ones are numbered
	Correlation float64 // of successive iterations, in the slowest coordinate
	Effort      float64 // evaluations of the density in an iteration of a chain, lately
	Agreed      bool    // whether the chains did so before warm-up ended
	Separate    bool    // or whether it ended because they never would
	LeastDepth  int     // of a tree of NUTS
	FinestCut   int     // of a step of NUTS
	Restarted   []int   // the chains that were moved out of regions of negligible mass
	Evaluations int     // of the density, over all chains and stages
	Kept        int     // draws of each chain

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
	// In exploring, each chain tunes its own step. Windows grow, and the metric is refitted after
	// each, until the chains agree.
	exploring
	// In closing, the metric is fixed, and the pooled step is tuned until it is steady.
	closing
	sampling
)

func (g *group) beginWarmup(j *job) {
	s := j.schedule()
	g.Stage, g.Window = exploring, s.first
	if j.Warmup == NoWarmup {
		g.Stage = sampling
	}
}

// closingIterations is the part of a warm-up of fixed length that is left for closing.
func (j *job) closingIterations() int {
	if j.tuned() {
		return j.Warmup / 4
	}
	return 0
}

// nextWindow returns the leg that warm-up runs next.
func (g *group) nextWindow(j *job) *leg {
	s, parts := j.schedule(), segmentsInChain(len(g.Chains))
	iterations := g.Window * parts
	if j.Warmup > 0 {
		left := j.Warmup - g.Iterations
		if g.Stage == exploring {
			left -= j.closingIterations()
		}
		if left < 2*iterations {
			iterations = left
		}
	}
	l := &leg{seed: j.Seed, first: g.Dropped, metric: g.Metric, depth: j.MaxDepth, acceptance: s.acceptance, finestCut: g.FinestCut}
	l.thin = max(1, (iterations+s.records*parts/2)/(s.records*parts))
	l.draws = iterations / l.thin
	switch {
	case !j.tuned():
	case j.Method != NUTS:
		l.gain = s.gain / float64(min(max(iterations, s.first), 8*s.least))
	case g.Stage == exploring:
		// Deep trees are wasted on a poor metric, and short ones are enough to fit a better.
		l.gradients, l.depth = true, min(j.MaxDepth, 2*(bits.Len(uint(g.Window))-1))
		l.gain = s.gain / float64(min(g.Window, 2*s.least))
		const windowsToArrive = 7 // which is enough for most targets
		l.forgiving = g.Windows >= windowsToArrive
	}
	return l
}

// learn ends a window of warm-up, whose draws are in the chains' traces.
func (g *group) learn(j *job, l *leg, evaluations int, f *fitter) {
	g.Iterations += l.draws * l.thin
	g.Dropped += l.draws
	g.Windows++
	g.Effort = float64(evaluations) / float64(l.draws*l.thin*len(g.Chains))
	if g.Stage == exploring {
		g.explore(j, l, f)
	} else {
		g.close(j, l)
	}
}

// examine compares the chains in a window, mends what it can, and sets the length of the next.
func (g *group) examine(j *job, l *leg, f *fitter) {
	w, least := newWindow(g.Chains), j.schedule().least
	c := w.compare()
	g.Agreed, g.Correlation = c.agree() && g.Window >= least, c.perIteration(l)
	if !j.Conditional {
		g.Survey.observe(w)
	}
	level := g.rescue(j, w)
	g.Separate = level && c.separate(w.length)
	if j.tuned() {
		f.random.Seed(j.Seed, g.Chains[0].key(l.first, forMetric))
		g.refit(j, w, f, level)
	}
	switch {
	case level && g.Window < least:
		g.Window = min(2*g.Window, least)
	case level:
		g.Window += g.Window / 2
	default: // while chains are falling, frequent refits help most
		g.Window += max(1, g.Window*min(g.Windows, 24)/64)
	}
}

func (g *group) explore(j *job, l *leg, f *fitter) {
	s, parts := j.schedule(), segmentsInChain(len(g.Chains))
	if l.draws >= shortestSegment*parts && 2*l.draws*l.thin >= g.Window*parts { // not the stub of a fixed warm-up
		g.examine(j, l, f)
	}
	done := g.Agreed || g.Separate || g.Iterations >= s.most*parts
	if j.Warmup > 0 {
		done = g.Iterations >= j.Warmup-j.closingIterations()
	}
	if !done {
		return
	}
	// Slow chains need long to show the step all that it will meet, but no step will reconcile
	// chains that disagree.
	g.Stage, g.Window, g.Windows = closing, max(s.closing, g.Window/4), 0
	if !g.Agreed {
		g.Window = min(g.Window, 4*s.closing)
	}
	if j.tuned() {
		g.FinestCut = finestCut
	}
	if g.poolSteps(); !j.tuned() || g.Iterations == j.Warmup {
		g.Stage = sampling
	}
}

func (g *group) refit(j *job, w *window, f *fitter, level bool) {
	old := g.Metric
	switch j.Method {
	case NUTS:
		if g.Metric = f.fisher(w, old); !level || g.Metric.Shape.diagonal() != old.Shape.diagonal() {
			g.scaleSteps(math.Sqrt(j.idealStep() / g.medianStep(0)))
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

func (g *group) close(j *job, l *leg) {
	const mostWindows = 8
	steady := true
	if j.Method != NUTS {
		g.poolSteps()
	} else {
		steady = g.steadyStep(l.acceptance)
		// Fine cuts are wasted on walls, and on chains that still disagree after the longest trees.
		if 20*g.divergences() > l.draws*l.thin*len(g.Chains) || !g.Agreed && g.Effort > math.Ldexp(2, j.MaxDepth) {
			g.FinestCut = wallCut
		}
	}
	if parts := segmentsInChain(len(g.Chains)); j.Method == NUTS && l.draws >= shortestSegment*parts {
		// The final metric may mix better than the last one did, and the less of two estimates
		// offsets taking the worst of many coordinates.
		g.Correlation = min(g.Correlation, newWindow(g.Chains).compare().perIteration(l))
	}
	if j.Warmup > 0 {
		g.Window += g.Window / 2
		steady = g.Iterations >= j.Warmup
	}
	if steady || j.Warmup == 0 && g.Windows >= mostWindows {
		if g.Stage = sampling; j.Method == NUTS && j.Acceptance == 0 {
			g.lengthen(j)
		}
	}
}
