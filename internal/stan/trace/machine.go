package trace

import (
	"context"
	"io"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

var (
	zero, one     = graph.Const(0), graph.Const(1)
	always, never = graph.Bool(true), graph.Bool(false)
)

// A machine is the state of one run.
type machine struct {
	state
	program *Program
	ctx     context.Context
	at      syntax.Pos // of what is running
	library library.Context
	draws   generator
	output  io.Writer // for print

	sum        sum // the log density
	dropped    []droppedTerms
	uneven     syntax.Pos // see [Trace]
	rejections []graph.Cond
	// recheck says that a rejection may stand for something else: a fault that ends the run, or,
	// if partial is set too, a point that needs more than the graph holds.
	recheck, partial bool
	branches         bool
	printed          bool
	halted           bool // by a limit or the context

	maxNodes   int
	maxTurns   int
	steps      int
	caseSteps  int         // those of the steps that were spent on cases
	recursions []recursion // by function

	graph     *graph.Graph // nil in a run on numbers
	recording bool         // whether this run makes a Trace, which may have a ladder
	laddered  bool         // whether it is a rung of that
	rung      int          // how far to unroll a loop or recursion whose lanes disagree on when to stop
	short     []graph.Cond // the lanes that needed more
	shortened bool         // whether a for loop is among those that stopped short
	ranges    map[graph.Value]interval
	places    map[graph.Value]uint64 // where each int was last wanted as a number
	tables    []*graph.Table
	numbers   []float64 // working memory

	point *replay // if set, conditions on nodes are decided by their values at one point
	// explaining makes a term that is not finite a rejection, so that its line is known.
	explaining bool
}

// A state is what must be put back when a failure unwinds the stack.
type state struct {
	position
	exits
	active graph.Cond  // holds in the lanes that reach the code that is running
	result value.Value // of the function that is running, in the lanes that have returned
	pins   []pin
}

// A sum is a number plus some nodes. Putting back a copy of it takes off what was added since.
type sum struct {
	number graph.Value
	nodes  []graph.Value
}

func (s *sum) add(x graph.Value) {
	if x.Graph() == nil {
		s.number = s.number.Add(x)
	} else {
		s.nodes = append(s.nodes, x)
	}
}

// total returns the sum, and keeps it as one term so that the next total is quick.
func (s *sum) total() graph.Value {
	if len(s.nodes) == 0 {
		return s.number
	}
	if len(s.nodes) > 1 || s.number != zero {
		*s = sum{nodes: []graph.Value{graph.Sum(append(s.nodes, s.number))}}
	}
	return s.nodes[0]
}

// A position is what a call changes, and puts back when it returns.
type position struct {
	frame      []variable
	frames     stack[variable]
	arguments  stack[value.Value]
	depth      int
	path       uint64        // a hash of the calls and turns that lead here
	normalised bool          // whether an _lpdf function was called as such, so that it keeps its constants
	varying    syntax.Origin // a value whose origin shares no bit with this is data
}

// A recursion is the calls of one function that are under way.
type recursion struct {
	depth   int
	entered graph.Cond // the lanes in the outermost
	steps   int        // taken before it
}

type variable struct {
	value.Value
	born graph.Cond // the lanes that reached its declaration
}

// A stack lends short-lived slices. Putting back a copy of it frees what was taken since.
type stack[T any] struct{ free []T }

func (s *stack[T]) take(n int) []T {
	if n > len(s.free) {
		s.free = make([]T, 4*n+16)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (p *Program) newMachine(ctx context.Context) *machine {
	m := p.bareMachine(ctx)
	m.frames.free, m.arguments.free = make([]variable, 32), make([]value.Value, 32)
	return m
}

// bareMachine sets no room aside for calls, which suits a short expression that runs once.
func (p *Program) bareMachine(ctx context.Context) *machine {
	m := &machine{program: p, ctx: ctx, maxNodes: MaxNodes, maxTurns: MaxPointTurns, rung: firstRung, recursions: make([]recursion, p.functions)}
	m.frame, m.varying, m.active = make([]variable, p.slots), 1, always
	m.library = library.Context{Reject: m.rejectArgument, Apply: m.apply, Isolate: m.isolate, Jacobian: m.addTerm, Dropped: m.noteDropped}
	return m
}

// addTerm adds x to the log density in the active lanes.
func (m *machine) addTerm(x graph.Value) {
	if m.explaining && x.IsFinite() != always {
		m.reject(always, "this adds %v to the log density", value.RealOf(x))
	}
	if x = m.active.Select(x, zero); m.point != nil {
		m.point.addends = append(m.point.addends, addend{x, m.at})
	}
	m.sum.add(x)
}
