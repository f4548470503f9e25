package ode

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// The first rows of a solver's memory. The state, its slopes and the parameters follow.
const (
	timeRow      = iota // NaN once the lane has failed
	targetRow           // the next output time
	stepRow             // the size of the next step
	countRow            // steps since the last output time
	stiffnessRow        // the evidence of stiffness; infinite once the lane has changed method
	stateRow
)

// A solver is the memory and the kernels that one goroutine solves with.
type solver struct {
	*system
	Settings
	times, lanes              int
	memory, spare             []float64       // each kernel reads the one and writes the other
	start, explicit, implicit *kernel.Machine // implicit is compiled when it is first needed
}

func newSolver(sys *system, settings Settings, times, lanes int) *solver {
	s := &solver{system: sys, Settings: settings, times: times, lanes: lanes}
	s.memory = kernel.Aligned((stateRow + 2*s.size + s.params) * lanes)
	s.spare = kernel.Aligned(len(s.memory))
	s.start, s.explicit = s.compile((*frame).begin), s.compile((*frame).explicitStep)
	return s
}

func (s *solver) rows(first, n int) []float64 { return s.memory[first*s.lanes:][:n*s.lanes] }

func (s *solver) run(m *kernel.Machine) {
	m.Run(0, s.memory, s.spare)
	s.memory, s.spare = s.spare, s.memory
}

func (s *solver) solve(in, out []float64) {
	for _, rows := range [][2]int{{timeRow, 1}, {stateRow, s.states}, {stateRow + 2*s.size, s.params}} {
		in = in[copy(s.rows(rows[0], rows[1]), in):]
	}
	copy(s.rows(targetRow, 1), in[len(in)-s.lanes:])
	s.run(s.start)
	for range s.times {
		in = in[copy(s.rows(targetRow, 1), in):]
		clear(s.rows(countRow, 1))
		for s.step() {
		}
		n := copy(out, s.rows(stateRow, s.size))
		for lane, t := range s.rows(timeRow, 1) {
			for i := lane; t != s.rows(targetRow, 1)[lane] && i < n; i += s.lanes {
				out[i] = math.NaN()
			}
		}
		out = out[n:]
	}
}

// step tries a step in each lane that is short of its target, and reports whether there was one.
func (s *solver) step() bool {
	var explicit, implicit bool
	targets, stiffness := s.rows(targetRow, 1), s.rows(stiffnessRow, 1)
	for lane, t := range s.rows(timeRow, 1) {
		if t < targets[lane] {
			stiff := stiffness[lane] > math.MaxFloat64
			explicit, implicit = explicit || !stiff, implicit || stiff
		}
	}
	if explicit {
		s.run(s.explicit)
	}
	if implicit {
		if s.implicit == nil {
			s.implicit = s.compile((*frame).implicitStep)
		}
		s.run(s.implicit)
	}
	return explicit || implicit
}

// A frame is a solver's memory as a kernel sees it.
type frame struct {
	*solver
	next []graph.Value // the memory afterwards

	t, target, h, count, stiffness graph.Value
	z, slope, theta                []graph.Value
}

func (s *solver) compile(build func(*frame)) *kernel.Machine {
	return fuse.Values(graph.Trace(len(s.memory)/s.lanes, func(x []graph.Value) []graph.Value {
		f := &frame{solver: s, next: slices.Clone(x)}
		f.t, f.target, f.h, f.count, f.stiffness = x[timeRow], x[targetRow], x[stepRow], x[countRow], x[stiffnessRow]
		x = x[stateRow:]
		f.z, f.slope, f.theta = x[:s.size], x[s.size:2*s.size], x[2*s.size:]
		build(f)
		return f.next
	})).Compile(s.lanes).NewMachine()
}

func (f *frame) store(row int, values ...graph.Value) { copy(f.next[row:], values) }

// storeWhere replaces the old values of some rows in the lanes where c holds.
func (f *frame) storeWhere(c graph.Cond, row int, values, old []graph.Value) {
	for i, v := range values {
		f.store(row+i, c.Select(v, old[i]))
	}
}

// begin sets up the state and the first step. The target is the last time.
func (f *frame) begin() {
	span := f.target.Sub(f.t)
	z := f.initial(f.t, f.z[:f.states], f.theta)
	// Inputs often switch on at the start, as in t > 0, so take the slope from just after it.
	slope := f.slopes(f.t.Abs().FMA(graph.Const(0x1p-52), f.t).Shift(0x1p-500), z, f.theta)
	size, speed := sumSquares(z[:f.states]), sumSquares(slope[:f.states])
	natural := size.Div(speed).Sqrt().Scale(0.1)
	h := natural.Max(span.Scale(1e-6)).Min(span.Scale(0.01))
	f.store(timeRow, size.Add(speed).Add(span).IsFinite().Select(f.t, graph.Const(math.NaN())))
	f.store(stepRow, h)
	f.store(stiffnessRow, zero)
	f.store(stateRow, append(z, slope...)...)
}

func sumSquares(x []graph.Value) graph.Value {
	return graph.Dot(zero, len(x), func(i int) (_, _ graph.Value) { return x[i], x[i] })
}

// plan returns the size and the end of a step. Equal steps lead exactly to the target or to
// a stop before it, so no output is interpolated.
func (f *frame) plan() (h, end, stepsLeft graph.Value) {
	target := f.target
	if stop := f.stop.Apply(slices.Concat([]graph.Value{f.t}, f.z[:f.states], f.theta)...)[0]; stop.Graph() != nil {
		target = stop.Min(target)
	}
	left := target.Sub(f.t)
	stepsLeft = left.Div(f.h).Shift(0.95).Floor().Max(one)
	h = left.Div(stepsLeft)
	return h, stepsLeft.Equal(one).Select(target, f.t.Add(h)), stepsLeft
}

// errorNorm returns the mean square of the errors over their tolerances: that of y plus that of
// its sensitivities, so that many of those cannot hide an error in y.
func (f *frame) errorNorm(errors, next []graph.Value) graph.Value {
	// Subtracting from these bits gives a reciprocal to within 6%, far sooner than a division.
	const reciprocal = 0x7fde6238502484ba
	ratios := make([]graph.Value, f.size)
	for i, e := range errors {
		tolerance := next[i].Abs().FMA(graph.Const(f.RelativeTolerance), graph.Const(f.AbsoluteTolerance))
		ratios[i] = e.Mul(graph.Bits(reciprocal).IntSub(tolerance))
	}
	n := f.states
	return sumSquares(ratios[:n]).Scale(1 / float64(n)).Add(sumSquares(ratios[n:]).Scale(1 / float64(max(1, f.size-n))))
}

// finish takes the step to next where a lane is active and the squared error is at most 1, and
// chooses the following step. The error goes as h to the given order.
func (f *frame) finish(active graph.Cond, h, end graph.Value, next []graph.Value, squaredError graph.Value, order int) (accepted graph.Cond) {
	const safety, mostShrinking, mostGrowth = 0.85, 0.1, 8
	active = active.And(f.t.Less(f.target))
	accepted = active.And(squaredError.LessEq(one))
	squaredError = squaredError.Min(graph.Const(1e100)).Max(graph.Const(1e-100)) // NaN counts as large
	factor := vmath.Exp(vmath.LogPositive(squaredError).Scale(-0.5 / float64(order))).Scale(safety)
	proposal := h.Mul(factor.Max(graph.Const(mostShrinking)).Min(graph.Const(mostGrowth)))
	// A step that was cut short by an output time says little against a longer one.
	proposal = accepted.And(factor.Greater(one)).Select(proposal.Max(f.h), proposal)

	t, count := accepted.Select(end, f.t), f.count.Add(accepted.Select(one, graph.Const(0.25)))
	stuck := proposal.Greater(t.Abs().FMA(graph.Const(0x1p-51), graph.Const(1e-100))).Not()
	failed := active.And(t.Less(f.target)).And(stuck.Or(count.GreaterEq(graph.Const(float64(f.MaxSteps)))))
	f.store(timeRow, failed.Select(graph.Const(math.NaN()), t))
	f.store(stepRow, active.Select(proposal, f.h), active.Select(count, f.count))
	f.storeWhere(accepted, stateRow, next, f.z)
	return accepted
}
