package mcmc

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A point is a block of rows: the log density, the energy, the position, the force and, unless
// the metric is diagonal, the gradient. The force is the gradient in whitened coordinates; with a
// diagonal metric it is left unscaled, and so is the gradient itself. An end of a trajectory is
// the momentum followed by a point.
const (
	rowLogDensity = iota
	rowEnergy
	rowPosition
)

// phaseLayout says where the rows of a phase space are.
type phaseLayout struct {
	layout
	dim                                  int
	step, kinetic, initial, weight, turn int // one row each; initial is the energy at the start
	streams                              int
	momentum, current                    int // the end that grows
	far                                  int // the other end
	previous                             int // the end before the last leapfrog, but for its log density
	candidate, chosen                    int // the points drawn from the subtree and from the tree
	sum                                  int // of the momenta of the subtree just completed
	first                                int // the left sum of level 0
}

// A phaseSpace does the arithmetic of NUTS, on all lanes at once.
type phaseSpace struct {
	phaseLayout
	memory               rows
	leftSums             []rows  // for each level of the tree, the momenta of its left half
	keptEnds             [2]rows // of steps that are being halved; made when first needed
	set                  selector
	copier, swapper      *kernel.Machine
	merger, refresher    *kernel.Machine
	integrators          map[shape]integrator
	integrator           integrator
	metric               *metric
	target               Evaluator
	position, gradient   rows // of the current point
	logDensity           []float64
	pointRows, extraRows int // of a point, and of its gradient where that is kept as well
}

// An integrator is the two halves of a leapfrog step, which the gradient is evaluated between.
type integrator struct{ drift, kick *kernel.Machine }

func newPhaseSpace(target Evaluator, dim, lanes int) *phaseSpace {
	s := &phaseSpace{target: target, integrators: map[shape]integrator{}, pointRows: rowPosition + 2*dim}
	s.dim = dim
	s.step, s.kinetic, s.initial, s.weight, s.turn = s.take(1), s.take(1), s.take(1), s.take(1), s.take(1)
	s.streams = s.take(random.StateRows)
	s.momentum, s.current = s.take(dim), s.take(s.pointRows+dim)
	s.far, s.previous = s.take(dim+s.pointRows), s.take(dim+s.pointRows)
	s.sum, s.first = s.take(dim+1), s.take(dim)
	s.candidate, s.chosen = s.take(s.pointRows+dim), s.take(s.pointRows+dim)
	s.memory = newRows(s.rows, lanes)
	s.leftSums = []rows{s.memory.span(s.first, dim)}
	s.position, s.logDensity = s.memory.span(s.current+rowPosition, dim), s.memory.row(s.current+rowLogDensity)
	s.copier, s.swapper = s.compile(exchangeProgram(false)), s.compile(exchangeProgram(true))
	s.merger, s.refresher = s.compile(mergeProgram()), s.compile(s.refreshProgram())
	return s
}

func (s *phaseSpace) compile(p *kernel.Program) *kernel.Machine {
	return p.Compile(s.memory.lanes).NewMachine()
}

// forceRow and gradientRow count from the start of a point.
func (s *phaseSpace) forceRow() int { return rowPosition + s.dim }

func (s *phaseSpace) gradientRow() int {
	if s.metric.Shape.diagonal() {
		return s.forceRow()
	}
	return s.pointRows
}

// enter makes the chains' positions the chosen points.
func (s *phaseSpace) enter(b *block, chains []*chain) error {
	s.metric = b.metric
	if _, ok := s.integrators[b.metric.Shape]; !ok {
		s.integrators[b.metric.Shape] = integrator{s.compile(s.driftProgram()), s.compile(s.kickProgram())}
	}
	s.integrator = s.integrators[b.metric.Shape]
	s.gradient, s.extraRows = s.memory.span(s.current+s.gradientRow(), s.dim), 0
	if b.gradients {
		s.extraRows = s.gradientRow() - s.forceRow()
	}
	s.position.setChains(chains)
	err := s.kick()
	s.copyPoint(s.chosen, s.current, firstLanes(len(chains)))
	return err
}

// leapfrog takes a step from the current point of each lane, and sets its energy and weight.
func (s *phaseSpace) leapfrog() error {
	s.integrator.drift.Run(0, s.memory.values, s.metric.Entries)
	return s.kick()
}

func (s *phaseSpace) kick() error {
	err := s.target(s.position.values, s.logDensity, s.gradient.values)
	clear(s.memory.row(s.kinetic))
	s.integrator.kick.Run(0, s.memory.values, s.metric.Entries)
	return err
}

// halfKick appends a loop that moves the momentum by half a step, and returns the new momentum.
func (s *phaseSpace) halfKick(p *kernel.Program, memory, entries kernel.Buffer) (*kernel.Loop, graph.Value) {
	l := p.Loop(s.dim)
	half := l.Load(memory.At(s.step)).Scale(0.5)
	if s.metric.Shape.diagonal() {
		half = half.Mul(l.Broadcast(entries.Each(0, 1)))
	}
	momentum := half.FMA(l.Load(memory.Each(s.current+s.forceRow(), 1)), l.Load(memory.Each(s.momentum, 1)))
	l.Store(memory.Each(s.momentum, 1), momentum)
	return l, momentum
}

func (s *phaseSpace) driftProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, entries := p.Argument(), p.Argument()
	l, _ := s.halfKick(p, memory, entries)
	for _, row := range []int{0, s.dim + rowPosition, s.dim + s.forceRow()} {
		l.Store(memory.Each(s.previous+row, 1), l.Load(memory.Each(s.momentum+row, 1)))
	}
	s.metric.Shape.addScaled(p, entries, place{memory, s.current + rowPosition}, place{memory, s.step}, place{memory, s.momentum})
	return p
}

func (s *phaseSpace) kickProgram() *kernel.Program {
	p := kernel.NewProgram()
	memory, entries := p.Argument(), p.Argument()
	if shape := s.metric.Shape; !shape.diagonal() {
		shape.whitenGradient(p, entries, place{memory, s.current + s.forceRow()}, place{memory, s.current + s.gradientRow()})
	}
	l, momentum := s.halfKick(p, memory, entries)
	l.Accumulate(memory.At(s.kinetic), momentum, momentum)

	// Weights are summed as they are, not as logarithms. Only a chain that is still falling
	// towards the mass of the target can reach the bound, which keeps the sums finite.
	const greatestGain = 600
	l = p.Loop(1)
	energy := l.Load(memory.At(s.kinetic)).Scale(0.5).Sub(l.Load(memory.At(s.current + rowLogDensity)))
	l.Store(memory.At(s.previous+s.dim+rowEnergy), l.Load(memory.At(s.current+rowEnergy)))
	l.Store(memory.At(s.current+rowEnergy), energy)
	l.Store(memory.At(s.weight), vmath.Exp(l.Load(memory.At(s.initial)).Sub(energy).Min(graph.Const(greatestGain))))
	return p
}

// refresh starts a trajectory at the chosen point of some lanes, with a momentum from their
// streams, and sets their initial energy.
func (s *phaseSpace) refresh(lanes laneSet) {
	clear(s.memory.row(s.kinetic))
	s.refresher.Run(0, s.set.of(lanes), s.memory.values)
}

func (s *phaseSpace) refreshProgram() *kernel.Program {
	p := kernel.NewProgram()
	set, memory := p.Argument(), p.Argument()
	drawNormals(p, place{memory, s.sum}, place{memory, s.streams}, s.dim)

	l := p.Loop(s.dim)
	fresh := selected(p, l, set)
	spread := func(v graph.Value, to ...int) {
		for _, row := range to {
			l.Store(memory.Each(row, 1), fresh.Select(v, l.Load(memory.Each(row, 1))))
		}
	}
	momentum := l.Load(memory.Each(s.sum, 1))
	l.Accumulate(memory.At(s.kinetic), momentum, momentum)
	spread(momentum, s.momentum, s.far, s.first)
	for _, row := range []int{rowPosition, s.forceRow()} {
		spread(l.Load(memory.Each(s.chosen+row, 1)), s.current+row, s.far+s.dim+row)
	}

	l = p.Loop(1)
	fresh = selected(p, l, set)
	energy := l.Load(memory.At(s.kinetic)).Scale(0.5).Sub(l.Load(memory.At(s.chosen + rowLogDensity)))
	spread(energy, s.initial, s.chosen+rowEnergy, s.current+rowEnergy, s.far+s.dim+rowEnergy)
	return p
}

func (s *phaseSpace) from(row int) []float64 { return s.memory.values[row*s.memory.lanes:] }

func (s *phaseSpace) copyPoint(to, from int, lanes laneSet) {
	if lanes != 0 {
		s.copier.Run(s.pointRows+s.extraRows, s.set.of(lanes), s.from(to), s.from(from))
	}
}

// keepEnd sets aside the end at the given row, in some lanes.
func (s *phaseSpace) keepEnd(which, from int, lanes laneSet) {
	if s.keptEnds[which].values == nil {
		s.keptEnds[which] = newRows(s.dim+s.pointRows, s.memory.lanes)
	}
	if lanes != 0 {
		s.copier.Run(s.dim+s.pointRows, s.set.of(lanes), s.keptEnds[which].values, s.from(from))
	}
}

// restoreEnd makes an end that was set aside the one that grows.
func (s *phaseSpace) restoreEnd(which int, lanes laneSet) {
	if lanes != 0 {
		s.copier.Run(s.dim+s.pointRows, s.set.of(lanes), s.from(s.momentum), s.keptEnds[which].values)
	}
}

// swapEnds makes some lanes grow their trajectory from its other end.
func (s *phaseSpace) swapEnds(lanes laneSet) {
	if lanes != 0 {
		s.swapper.Run(s.dim+s.pointRows, s.set.of(lanes), s.from(s.momentum), s.from(s.far))
	}
}

// exchangeProgram copies its third argument to its second in the selected lanes, or swaps them.
func exchangeProgram(swap bool) *kernel.Program {
	p := kernel.NewProgram()
	set, a, b := p.Argument(), p.Argument().Each(0, 1), p.Argument().Each(0, 1)
	l := p.Loop(kernel.Given)
	chosen := selected(p, l, set)
	l.Store(a, chosen.Select(l.Load(b), l.Load(a)))
	if swap {
		l.Store(b, chosen.Select(l.Load(a), l.Load(b)))
	}
	return p
}

// merge takes the subtrees of 2^level points that have just been completed. In the lanes of left
// each is a left half, and is kept. In the others it is joined to the left half, and the result
// is the inner product of the two halves' summed momenta.
func (s *phaseSpace) merge(level int, left laneSet) []float64 {
	if level == len(s.leftSums) {
		s.leftSums = append(s.leftSums, newRows(s.dim, s.memory.lanes))
	}
	half, turn := s.sum, s.memory.row(s.turn)
	if level == 0 {
		half = s.momentum
	}
	clear(turn)
	s.merger.Run(s.dim, s.set.of(left), s.leftSums[level].values, s.from(half), s.from(s.sum), turn)
	return turn
}

func mergeProgram() *kernel.Program {
	p := kernel.NewProgram()
	set, kept, half, whole, turn := p.Argument(), p.Argument(), p.Argument(), p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	left, right := l.Load(kept.Each(0, 1)), l.Load(half.Each(0, 1))
	l.Accumulate(turn.At(0), left, right)
	l.Store(kept.Each(0, 1), selected(p, l, set).Select(right, left))
	// half and whole may be the same rows, which is safe because this store comes last.
	l.Store(whole.Each(0, 1), left.Add(right))
	return p
}
