package mcmc

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// The rows of a walker, in the memory of a lockstep. After them come its normals, and then the
// thresholds of its tests.
const (
	rowLogRatio = rowOwn + iota // of the proposal densities
	rowStride                   // of one proposal
	rowNoise
)

// A walker is Metropolis–Hastings. Its forms differ in how they propose. Between proposals, the
// trial equals the state.
type walker struct {
	*lockstep
	thresholds   int // their first row
	judge, tuner *kernel.Machine
}

// newWalker returns a walker that makes so many tests in an iteration, each with a step of its own.
func newWalker(density Evaluator, dim, tests, lanes int) walker {
	thresholds := rowNoise + dim + 1
	return walker{
		lockstep: newLockstep(density, dim, tests, thresholds+tests, lanes), thresholds: thresholds,
		judge: judgeProgram().Compile(lanes).NewMachine(), tuner: tunerProgram().Compile(lanes).NewMachine(),
	}
}

// noiseProgram begins a program that draws the randomness of an iteration. A proposal is accepted
// if its log ratio exceeds a threshold, the logarithm of a uniform number.
func (w walker) noiseProgram(normals int) (*kernel.Program, kernel.Buffer) {
	p := kernel.NewProgram()
	memory := p.Argument()
	drawNormals(p, place{memory, rowNoise}, place{memory, rowStreams}, normals)
	l := p.Loop(w.steps.len())
	l.Store(memory.Each(w.thresholds, 1), random.In(l, memory, rowStreams).Exponential().Neg())
	return p, memory
}

// test accepts or rejects the trial, which differs from the state in n coordinates from the i-th on.
func (w walker) test(l *leg, i, n int) error {
	if err := w.evaluate(); err != nil {
		return err
	}
	if l.gain > 0 {
		w.tuner.Run(0, w.memory.values, w.tuning[:], w.steps.row(i))
	}
	w.judge.Run(n, w.memory.values, w.memory.row(w.thresholds+i), w.x.span(i, n).values, w.trial.span(i, n).values)
	return nil
}

// logRatio returns that of the Metropolis–Hastings test, or NaN for a trial with no density.
func logRatio(l *kernel.Loop, memory kernel.Buffer) graph.Value {
	tried := l.Load(memory.At(rowTried))
	return tried.Sub(l.Load(memory.At(rowHeld))).Add(l.Load(memory.At(rowLogRatio))).Add(tried.Sub(tried))
}

func judgeProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, threshold, x, trial := p.Argument(), p.Argument(), p.Argument(), p.Argument()
	verdict := p.Scratch(1).At(0)

	l := p.Loop(1)
	// A trial that begins with NaN was taken for idle, and its density was not found.
	accepted := l.Load(threshold.At(0)).Less(logRatio(l, memory)).And(l.Load(trial.At(0)).IsFinite())
	l.Store(verdict, accepted.Mask())
	l.Store(memory.At(rowHeld), accepted.Select(l.Load(memory.At(rowTried)), l.Load(memory.At(rowHeld))))
	l.Accumulate(memory.At(rowAccepted), accepted.Indicator(), graph.Const(1))
	l.Store(memory.At(rowQueries), l.Load(memory.At(rowQueries)).Shift(1))

	l = p.Loop(kernel.Given)
	next := l.Load(verdict).IsSet().Select(l.Load(trial.Each(0, 1)), l.Load(x.Each(0, 1)))
	l.Store(x.Each(0, 1), next)
	l.Store(trial.Each(0, 1), next)
	return p
}

// tunerProgram corrects a step by the chance of acceptance, which is less noisy than the outcome.
func tunerProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, tuning, step := p.Argument(), p.Argument(), p.Argument().At(0)
	l := p.Loop(1)
	ratio := logRatio(l, memory)
	chance := ratio.IsNaN().Select(graph.Const(0), vmath.Exp(ratio.Min(graph.Const(0))))
	l.Store(step, nudge(l.Load(step), chance, l.Broadcast(tuning.At(0)), l.Broadcast(tuning.At(1))))
	return p
}

// variation is a factor, chosen by the lowest of the random bits, that makes a few steps much shorter
// or longer than the tuned one. That carries a chain through narrow parts, tails and gaps.
func variation(bits graph.Value) graph.Value {
	return graph.NewTable([]float64{1. / 400, 1. / 12, 3, 10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}).Lookup(bits)
}

// newRandomWalk proposes normal steps shaped by the metric, and perhaps varied in length.
func newRandomWalk(density Evaluator, dim, lanes int, varied bool) *lockstep {
	w := newWalker(density, dim, 1, lanes)
	var current shape
	var proposer *kernel.Machine
	w.iterate = func(l *leg) error {
		if proposer == nil || current != l.metric.Shape {
			current = l.metric.Shape
			proposer = w.walkProgram(current, varied).Compile(lanes).NewMachine()
		}
		proposer.Run(0, w.memory.values, l.metric.Entries, w.steps.values, w.trial.values)
		return w.test(l, 0, dim)
	}
	return w.lockstep
}

func (w walker) walkProgram(s shape, varied bool) *kernel.Program {
	p, memory := w.noiseProgram(s.Dim)
	entries, step, trial := p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(1)
	stride := l.Load(step.At(0))
	if varied {
		stride = stride.Mul(variation(random.In(l, memory, rowStreams).Bits()))
	}
	l.Store(memory.At(rowStride), stride)
	s.push(p, entries, place{trial, 0}, place{memory, rowStride}, place{memory, rowNoise})
	return p
}

// newComponentwise proposes a step in each coordinate in turn. The step is normal or, if humped,
// a mixture of two normals either side of 0, which wastes no tests on tiny moves (Yang and
// Rodríguez, 2013), and is varied in length.
func newComponentwise(density Evaluator, dim, lanes int, humped bool) *lockstep {
	w := newWalker(density, dim, dim, lanes)
	p, memory := w.noiseProgram(dim)
	x, steps, l := p.Argument().Each(0, 1), p.Argument().Each(0, 1), p.Loop(dim)
	noise := l.Load(memory.Each(rowNoise, 1))
	if humped {
		bits := random.In(l, memory, rowStreams).Bits()
		noise = noise.Scale(0.3).Shift(0.95).Mul(variation(bits)).Xor(bits.And(graph.Bits(graph.SignBit)))
	}
	l.Store(memory.Each(rowNoise, 1), l.Load(steps).FMA(noise, l.Load(x)))
	proposer := p.Compile(lanes).NewMachine()
	w.iterate = func(l *leg) error {
		proposer.Run(0, w.memory.values, w.x.values, w.steps.values)
		for i := range dim {
			copy(w.trial.row(i), w.memory.row(rowNoise+i))
			if err := w.test(l, i, 1); err != nil {
				return err
			}
		}
		return nil
	}
	return w.lockstep
}

// newHastings takes its proposals from the user.
func newHastings(density Evaluator, propose Proposal, dim, lanes int) *lockstep {
	w := newWalker(density, dim, 1, lanes)
	p, _ := w.noiseProgram(0)
	noise, x := p.Compile(lanes).NewMachine(), make([]float64, dim)
	w.iterate = func(l *leg) error {
		noise.Run(0, w.memory.values)
		for lane := range w.chains {
			w.memory.row(rowLogRatio)[lane] = propose(&w.random[lane], w.x.appendLane(x[:0], lane))
			w.trial.setLane(lane, x)
		}
		return w.test(l, 0, dim)
	}
	return w.lockstep
}
