package mcmc

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// The rows of a metropolis, in the memory of a lockstep. After them come its normals, and then the
// thresholds of its tests.
const (
	rowLogRatio = rowOwn + iota // of the proposal densities
	rowStride                   // of one proposal
	rowNoise
)

// A metropolis is Metropolis–Hastings. Its forms differ in how they propose. Between proposals, the
// proposal equals the state.
type metropolis struct {
	*lockstep
	thresholds      int // their first row
	accepter, tuner *kernel.Machine
}

// newMetropolis returns a metropolis that makes so many tests in an iteration, each with a step of its own.
func newMetropolis(density Evaluator, dim, tests, lanes int) metropolis {
	thresholds := rowNoise + dim + 1
	return metropolis{
		lockstep: newLockstep(density, dim, tests, thresholds+tests, lanes), thresholds: thresholds,
		accepter: acceptProgram(dim == tests).Compile(lanes).NewMachine(), tuner: tunerProgram().Compile(lanes).NewMachine(),
	}
}

// noiseProgram begins a program that draws the randomness of an iteration. A proposal is accepted
// if its log ratio exceeds a threshold, the logarithm of a uniform number.
func (m metropolis) noiseProgram(normals int) (*kernel.Program, kernel.Buffer) {
	p := kernel.NewProgram()
	memory := p.Argument()
	drawNormals(p, place{memory, rowNoise}, place{memory, rowStreams}, normals)
	l := p.Loop(m.steps.len())
	l.Store(memory.Each(m.thresholds, 1), random.In(l, memory, rowStreams).Exponential().Neg())
	return p, memory
}

// test accepts or rejects the proposal, which differs from the state in n coordinates from the i-th on.
func (m metropolis) test(b *block, i, n int) error {
	if err := m.evaluate(); err != nil {
		return err
	}
	if b.gain > 0 {
		m.tuner.Run(0, m.memory.values, m.tuning[:], m.steps.row(i))
	}
	m.accepter.Run(n, m.memory.values, m.memory.row(m.thresholds+i), m.x.span(i, n).values, m.proposal.span(i, n).values)
	return nil
}

// logRatio returns that of the Metropolis–Hastings test, or NaN for a proposal with no density.
func logRatio(l *kernel.Loop, memory kernel.Buffer) graph.Value {
	proposed := l.Load(memory.At(rowProposed))
	return proposed.Sub(l.Load(memory.At(rowCurrent))).Add(l.Load(memory.At(rowLogRatio))).Add(proposed.Sub(proposed))
}

// acceptProgram makes the test, and leaves the state in both x and the proposal. For a single
// coordinate it is straight-line code, which saves a componentwise sweep a tenth of its time.
func acceptProgram(single bool) *kernel.Program {
	p := kernel.NewProgram()
	memory, threshold, x, proposal := p.Argument(), p.Argument(), p.Argument(), p.Argument()

	l := p.Loop(1)
	// A proposal that begins with NaN was taken for idle, and its density was not found.
	accepted := l.Load(threshold.At(0)).Less(logRatio(l, memory)).And(l.Load(proposal.At(0)).IsFinite())
	l.Store(memory.At(rowCurrent), accepted.Select(l.Load(memory.At(rowProposed)), l.Load(memory.At(rowCurrent))))
	l.Accumulate(memory.At(rowAccepted), accepted.Indicator(), graph.Const(1))
	l.Store(memory.At(rowEvaluations), l.Load(memory.At(rowEvaluations)).Shift(1))

	state, proposed := x.At(0), proposal.At(0)
	if !single {
		decision := p.Scratch(1).At(0)
		l.Store(decision, accepted.Mask())
		l = p.Loop(kernel.Given)
		accepted, state, proposed = l.Load(decision).IsSet(), x.Each(0, 1), proposal.Each(0, 1)
	}
	next := accepted.Select(l.Load(proposed), l.Load(state))
	l.Store(state, next)
	l.Store(proposed, next)
	return p
}

// tunerProgram corrects a step by the chance of acceptance, which is less noisy than the outcome.
func tunerProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, tuning, step := p.Argument(), p.Argument(), p.Argument().At(0)
	l := p.Loop(1)
	ratio := logRatio(l, memory)
	chance := ratio.IsNaN().Select(graph.Const(0), vmath.Exp(ratio.Min(graph.Const(0))))
	l.Store(step, adaptedStep(l.Load(step), chance, l.Broadcast(tuning.At(0)), l.Broadcast(tuning.At(1))))
	return p
}

// variation is a factor, chosen by the lowest of the random bits, that makes a few steps much shorter
// or longer than the tuned one. That carries a chain through narrow parts, tails and gaps.
func variation(bits graph.Value) graph.Value {
	return graph.NewTable([]float64{1. / 400, 1. / 12, 3, 10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}).Lookup(bits)
}

// newRandomWalk proposes normal steps shaped by the metric, and perhaps varied in length.
func newRandomWalk(density Evaluator, dim, lanes int, varied bool) *lockstep {
	m := newMetropolis(density, dim, 1, lanes)
	var current shape
	var proposer *kernel.Machine
	m.iterate = func(b *block) error {
		if proposer == nil || current != b.metric.Shape {
			current = b.metric.Shape
			proposer = m.walkProgram(current, varied).Compile(lanes).NewMachine()
		}
		proposer.Run(0, m.memory.values, b.metric.Entries, m.steps.values, m.proposal.values)
		return m.test(b, 0, dim)
	}
	return m.lockstep
}

func (m metropolis) walkProgram(s shape, varied bool) *kernel.Program {
	p, memory := m.noiseProgram(s.Dim)
	entries, step, proposal := p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(1)
	stride := l.Load(step.At(0))
	if varied {
		stride = stride.Mul(variation(random.In(l, memory, rowStreams).Bits()))
	}
	l.Store(memory.At(rowStride), stride)
	s.addScaled(p, entries, place{proposal, 0}, place{memory, rowStride}, place{memory, rowNoise})
	return p
}

// newComponentwise proposes a step in each coordinate in turn. The step is normal or, if humped,
// a mixture of two normals either side of 0, which wastes no tests on tiny moves (Yang and
// Rodríguez, 2013), and is varied in length.
func newComponentwise(density Evaluator, dim, lanes int, humped bool) *lockstep {
	m := newMetropolis(density, dim, dim, lanes)
	p, memory := m.noiseProgram(dim)
	x, steps, l := p.Argument().Each(0, 1), p.Argument().Each(0, 1), p.Loop(dim)
	noise := l.Load(memory.Each(rowNoise, 1))
	if humped {
		bits := random.In(l, memory, rowStreams).Bits()
		noise = noise.Scale(0.3).Shift(0.95).Mul(variation(bits)).Xor(bits.And(graph.Bits(graph.SignBit)))
	}
	l.Store(memory.Each(rowNoise, 1), l.Load(steps).FMA(noise, l.Load(x)))
	proposer := p.Compile(lanes).NewMachine()
	m.iterate = func(b *block) error {
		proposer.Run(0, m.memory.values, m.x.values, m.steps.values)
		for i := range dim {
			copy(m.proposal.row(i), m.memory.row(rowNoise+i))
			if err := m.test(b, i, 1); err != nil {
				return err
			}
		}
		return nil
	}
	return m.lockstep
}

// newHastings takes its proposals from the user.
func newHastings(density Evaluator, propose Proposal, dim, lanes int) *lockstep {
	m := newMetropolis(density, dim, 1, lanes)
	p, _ := m.noiseProgram(0)
	noise, x := p.Compile(lanes).NewMachine(), make([]float64, dim)
	m.iterate = func(b *block) error {
		noise.Run(0, m.memory.values)
		for lane := range m.chains {
			m.memory.row(rowLogRatio)[lane] = propose(&m.random[lane], m.x.copyLane(x, lane))
			m.proposal.setLane(lane, x)
		}
		return m.test(b, 0, dim)
	}
	return m.lockstep
}
