package mcmc

import (
	"context"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// The rows of a walker's own memory.
const (
	rowHeld       = iota // the log density of the chain's state
	rowTried             // and that of the proposal
	rowLogRatio          // of the proposal densities
	rowAcceptance        // summed since the last draw
	rowStride            // of one proposal
	rowStreams
	rowNoise = rowStreams + random.StateRows
)

// A walker is Metropolis–Hastings, with all lanes in step. Its forms differ in how they propose.
type walker struct {
	density          Evaluator
	x, trial, steps  rows // trial equals x between proposals
	memory           rows
	tuning           [2]float64 // the acceptance to aim at, and the gain
	judge            *kernel.Machine
	random           [GroupSize]rng.Stream
	chains           []*chain
	iterate          func(l *leg) error
	testsInIteration int
}

func newWalker(density Evaluator, dim, steps, lanes int) *walker {
	return &walker{
		density: density, x: newRows(dim, lanes), trial: newRows(dim, lanes), steps: newRows(steps, lanes),
		memory: newRows(rowNoise+dim+1, lanes), judge: judgeProgram().Compile(lanes).NewMachine(), testsInIteration: steps,
	}
}

func (w *walker) advance(ctx context.Context, l *leg, chains []*chain) error {
	w.chains, w.tuning = chains, [2]float64{l.acceptance, l.gain}
	w.x.setChains(chains)
	copy(w.trial.values, w.x.values)
	for lane, c := range chains {
		w.steps.setLane(lane, c.Steps)
	}
	if err := w.density(w.x.values, w.memory.row(rowHeld), nil); err != nil {
		return err
	}
	for i := range l.draws {
		if err := w.draw(ctx, l, i); err != nil {
			return err
		}
	}
	for lane, c := range chains {
		c.trace.steps = w.steps.appendLane(c.trace.steps[:0], lane)
	}
	return nil
}

func (w *walker) draw(ctx context.Context, l *leg, i int) error {
	for lane, c := range w.chains {
		c.seed(&w.random[lane], l, i)
		w.memory.seedLane(rowStreams, lane, &w.random[lane])
	}
	held, acceptance := w.memory.row(rowHeld), w.memory.row(rowAcceptance)
	clear(acceptance)
	for range l.thin {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.iterate(l); err != nil {
			return err
		}
	}
	tests := l.thin * w.testsInIteration
	for lane, c := range w.chains {
		c.trace.record(move{logDensity: held[lane], acceptance: acceptance[lane] / float64(tests), evaluations: tests}, w.x, lane)
	}
	return nil
}

// test accepts or rejects the trial, which differs from x in n coordinates from the given one on.
func (w *walker) test(first, n int) error {
	tried := w.memory.row(rowTried)
	if err := w.density(w.trial.values, tried, nil); err != nil {
		return err
	}
	for lane, c := range w.chains {
		if math.IsNaN(w.trial.values[lane]) { // the lane was taken for idle
			tried[lane] = math.NaN()
		} else if math.IsNaN(tried[lane]) {
			c.trace.noteUndefined(w.trial, lane)
		}
	}
	w.judge.Run(n, w.memory.values, w.tuning[:], w.steps.row(first), w.x.span(first, n).values, w.trial.span(first, n).values)
	return nil
}

func judgeProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, tuning, step, x, trial := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument()
	verdict := p.Scratch(1).At(0)

	l := p.Loop(1)
	held, tried := l.Load(memory.At(rowHeld)), l.Load(memory.At(rowTried))
	logRatio := tried.Sub(held).Add(l.Load(memory.At(rowLogRatio)))
	valid := tried.IsFinite().And(logRatio.IsNaN().Not())
	chance := valid.Select(vmath.Exp(logRatio.Min(graph.Const(0))), graph.Const(0))
	accepted := random.In(l, memory, rowStreams).Uniform().Less(chance)
	l.Store(verdict, accepted.Mask())
	l.Store(memory.At(rowHeld), accepted.Select(tried, held))
	l.Accumulate(memory.At(rowAcceptance), chance, graph.Const(1))
	l.Store(step.At(0), nudge(l.Load(step.At(0)), chance, l.Broadcast(tuning.At(0)), l.Broadcast(tuning.At(1))))

	l = p.Loop(kernel.Given)
	next := l.Load(verdict).IsSet().Select(l.Load(trial.Each(0, 1)), l.Load(x.Each(0, 1)))
	l.Store(x.Each(0, 1), next)
	l.Store(trial.Each(0, 1), next)
	return p
}

// newRandomWalk proposes normal steps shaped by the metric. If varied, a few are much shorter or
// longer than the tuned step, which carries a chain through narrow parts, tails and gaps.
func newRandomWalk(density Evaluator, dim, lanes int, varied bool) *walker {
	w := newWalker(density, dim, 1, lanes)
	var current shape
	var proposer *kernel.Machine
	w.iterate = func(l *leg) error {
		if proposer == nil || current != l.metric.Shape {
			current = l.metric.Shape
			proposer = walkProgram(current, varied).Compile(lanes).NewMachine()
		}
		proposer.Run(0, w.memory.values, l.metric.Entries, w.steps.values, w.trial.values)
		return w.test(0, dim)
	}
	return w
}

func walkProgram(s shape, varied bool) *kernel.Program {
	p := kernel.NewProgram()
	memory, entries, step, trial := p.Argument(), p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(1)
	stride := l.Load(step.At(0))
	if varied {
		factors := graph.NewTable([]float64{1. / 16, 1. / 4, 3, 10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1})
		stride = stride.Mul(factors.Lookup(random.In(l, memory, rowStreams).Bits()))
	}
	l.Store(memory.At(rowStride), stride)
	drawNormals(p, place{memory, rowNoise}, place{memory, rowStreams}, s.Dim)
	s.push(p, entries, place{trial, 0}, place{memory, rowStride}, place{memory, rowNoise})
	return p
}

// newComponentwise proposes a normal step in each coordinate in turn.
func newComponentwise(density Evaluator, dim, lanes int) *walker {
	w := newWalker(density, dim, dim, lanes)
	p := kernel.NewProgram()
	memory := p.Argument()
	drawNormals(p, place{memory, rowNoise}, place{memory, rowStreams}, dim)
	noise := p.Compile(lanes).NewMachine()

	p = kernel.NewProgram()
	loop := p.Loop(1)
	loop.Accumulate(p.Argument().At(0), loop.Load(p.Argument().At(0)), loop.Load(p.Argument().At(0)))
	shift := p.Compile(lanes).NewMachine()

	w.iterate = func(*leg) error {
		noise.Run(0, w.memory.values)
		for i := range dim {
			shift.Run(0, w.trial.row(i), w.steps.row(i), w.memory.row(rowNoise+i))
			if err := w.test(i, 1); err != nil {
				return err
			}
		}
		return nil
	}
	return w
}

// newHastings takes its proposals from the user.
func newHastings(density Evaluator, propose Proposal, dim, lanes int) *walker {
	w := newWalker(density, dim, 1, lanes)
	x := make([]float64, dim)
	w.iterate = func(*leg) error {
		for lane := range w.chains {
			w.memory.row(rowLogRatio)[lane] = propose(&w.random[lane], w.x.appendLane(x[:0], lane))
			w.trial.setLane(lane, x)
		}
		return w.test(0, dim)
	}
	return w
}
