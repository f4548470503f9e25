package mcmc

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// Gibbs sampling from a density alone moves each coordinate by slice sampling (Neal, 2003). The
// whole line is mapped to an interval,
//
//	x = centre + scale·v/√(1 − v²),  −1 < v < 1,
//
// which then only has to shrink towards the state: it needs no stepping out, and reaches across
// gaps and into long tails.
//
// Once warm-up has a regression of each coordinate on the others, that gives the centre and scale.
// The density of v is then nearly flat, and the first point tried is usually in the slice. Until
// then the scale is tuned, and the centre is an auxiliary variable, drawn so that the state has a
// uniform v; its density cancels the Jacobian.

// rowSearching is the first row of a sliceSearch, in the memory of a lockstep.
const rowSearching = rowOwn

// sliceTravel is the mean move, as a share of the scale, that tuning aims at.
const sliceTravel = 0.27

// A slicer updates one coordinate at a time. Lanes meet after each.
type slicer struct {
	*lockstep
	skipSettled bool // whether lanes that wait are made idle, which pays for a costly density
	machines    map[sliceForm]sliceMachines
}

// A sliceForm is what the code of a slice depends on.
type sliceForm struct {
	fitted bool // whether the centre comes from a regression
	slopes int
}

type sliceMachines struct{ begin, shrink *kernel.Machine }

func newSlicer(density Evaluator, dim, lanes int, costly bool) *lockstep {
	memory := rowSearching + len(new(sliceSearch).rows())
	s := slicer{newLockstep(density, dim, dim, memory, lanes), costly, map[sliceForm]sliceMachines{}}
	s.iterate = s.sweep
	return s.lockstep
}

func (s slicer) compiled(form sliceForm) sliceMachines {
	m, ok := s.machines[form]
	if !ok {
		m.begin = form.program(true).Compile(s.x.lanes).NewMachine()
		m.shrink = form.program(false).Compile(s.x.lanes).NewMachine()
		s.machines[form] = m
	}
	return m
}

func (s slicer) sweep(b *block) error {
	var form sliceForm
	if b.regressions != nil {
		form = sliceForm{true, len(b.regressions[0]) - regressionSlopes}
	}
	m, searching, numbers := s.compiled(form), s.memory.row(rowSearching)[:len(s.chains)], s.tuning[:]
	for i := range s.x.len() {
		x, proposal, scale := s.x.row(i), s.proposal.row(i), s.steps.row(i)
		if form.fitted {
			numbers = b.regressions[i]
		}
		m.begin.Run(0, s.memory.values, numbers, scale, x, proposal, s.x.values)
		for slices.Contains(searching, 1) {
			if s.skipSettled {
				s.idleSettled(searching)
			}
			if err := s.evaluate(); err != nil {
				return err
			}
			m.shrink.Run(0, s.memory.values, numbers, scale, x, proposal, s.x.values)
		}
		if s.skipSettled {
			copy(s.proposal.row(0), s.x.row(0))
		}
	}
	return nil
}

func (s slicer) idleSettled(searching []float64) {
	for lane, still := range searching {
		if still == 0 {
			s.proposal.values[lane] = math.NaN()
		}
	}
}

// A sliceSearch is the state of the search along one coordinate, as values of a loop.
type sliceSearch struct {
	searching graph.Value // 1 or 0
	low, high graph.Value // the interval of v
	origin, v graph.Value // of the state and of the proposal
	offset    graph.Value // of the state from the centre, in scales
	height    graph.Value // of the slice, over the density of the state
	threshold graph.Value // that the proposal's log density must gain on the state's
	x, scale  graph.Value
	fitted    bool // whether the centre is, so that the Jacobian counts
}

// rows returns what is kept in memory.
func (s *sliceSearch) rows() []*graph.Value {
	return []*graph.Value{&s.searching, &s.low, &s.high, &s.origin, &s.v, &s.offset, &s.height, &s.threshold}
}

// program begins a search, or else goes on with it from the density of the last proposal. Then
// it makes the next proposal. Its numbers are the coordinate's regression if it is fitted, and
// otherwise the aim and gain of tuning.
func (form sliceForm) program(begin bool) *kernel.Program {
	p := kernel.NewProgram()
	memory, numbers := p.Argument(), p.Argument()
	scale, x, proposal, all := p.Argument().At(0), p.Argument().At(0), p.Argument().At(0), p.Argument()
	l := p.Loop(1)
	s := sliceSearch{searching: graph.Const(1), low: graph.Const(-1), high: graph.Const(1), x: l.Load(x), fitted: form.fitted}
	if s.fitted {
		s.scale = l.Broadcast(numbers.At(regressionScale))
	} else {
		s.scale = l.Load(scale)
	}
	var stream random.State
	for i := range stream {
		stream[i] = l.Load(memory.At(rowStreams + i))
	}
	source := random.From(stream.Next)
	switch {
	case begin && s.fitted:
		centre := graph.Dot(l.Broadcast(numbers.At(regressionIntercept)), form.slopes, func(j int) (graph.Value, graph.Value) {
			return l.Load(all.At(j)), l.Broadcast(numbers.At(regressionSlopes + j))
		})
		s.beginAt(source, s.x.Sub(centre).Mul(s.scale.Inverse()))
	case begin:
		s.beginAnywhere(source)
	default:
		for i, v := range s.rows() {
			*v = l.Load(memory.At(rowSearching + i))
		}
		at, current, proposed := l.Load(proposal), l.Load(memory.At(rowCurrent)), l.Load(memory.At(rowProposed))
		found := s.shrink(at, proposed.Sub(current))
		if !s.fitted { // the share of the scale that was travelled plays the part of an acceptance
			travelled := at.Sub(s.x).Abs().Div(s.scale).Min(graph.Const(1))
			l.Store(scale, found.Select(adaptedStep(s.scale, travelled, l.Broadcast(numbers.At(0)), l.Broadcast(numbers.At(1))), s.scale))
		}
		s.x = found.Select(at, s.x)
		l.Store(x, s.x)
		l.Store(memory.At(rowCurrent), found.Select(proposed, current))
	}
	l.Store(proposal, s.propose(source))
	for i := range stream { // a lane that waits for others must use no randomness
		l.Store(memory.At(rowStreams+i), s.active().Select(stream[i], l.Load(memory.At(rowStreams+i))))
	}
	for i, v := range s.rows() {
		l.Store(memory.At(rowSearching+i), *v)
	}
	l.Accumulate(memory.At(rowEvaluations), s.searching, graph.Const(1))
	return p
}

func (s *sliceSearch) active() graph.Cond { return graph.Const(0).Less(s.searching) }

// beginAt draws the height of a slice through a state that is so many scales from its centre.
func (s *sliceSearch) beginAt(source *random.Source, offset graph.Value) {
	const far = 3e7 // keeps the origin short of ±1
	s.offset = offset.Max(graph.Const(-far)).Min(graph.Const(far))
	square := s.offset.FMA(s.offset, graph.Const(1))
	root := square.Sqrt()
	s.origin, s.height = s.offset.Div(root), source.Uniform().Mul(square).Mul(root)
}

// beginAnywhere draws the state's place in the interval as well.
func (s *sliceSearch) beginAnywhere(source *random.Source) {
	s.origin = source.Uniform().Scale(2).Shift(-1)
	s.offset, _ = stretch(s.origin)
	s.threshold = source.Exponential().Neg()
}

// shrink uses the gain in log density at the proposal, and reports whether that is the new state.
func (s *sliceSearch) shrink(proposal, gain graph.Value) (found graph.Cond) {
	inside := s.threshold.LessEq(gain).And(gain.IsFinite())
	found = s.active().And(inside.Or(proposal.Equal(s.x)))
	below := s.v.Less(s.origin)
	s.low, s.high = below.Select(s.v, s.low), below.Select(s.high, s.v)
	s.searching = found.Select(graph.Const(0), s.searching)
	return found
}

// propose returns a uniform point of the interval, or the state if the search is over.
func (s *sliceSearch) propose(source *random.Source) graph.Value {
	s.v = source.Uniform().FMA(s.high.Sub(s.low), s.low)
	offset, density := stretch(s.v)
	if s.fitted {
		s.threshold = vmath.LogPositive(s.height.Mul(density))
	}
	proposal := offset.Sub(s.offset).FMA(s.scale, s.x)
	return s.active().And(proposal.IsFinite()).And(s.v.Equal(s.origin).Not()).Select(proposal, s.x)
}

// stretch returns v/√(1 − v²), and the inverse of its derivative. For a uniform v these are a
// multiple of Student's t with 2 degrees of freedom, and of its density.
func stretch(v graph.Value) (offset, density graph.Value) {
	square := v.Neg().FMA(v, graph.Const(1))
	root := square.Sqrt()
	return v.Div(root), square.Mul(root)
}
