package trace

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A size cannot differ between lanes. So a statement in which an int that is a node decides a size
// is split into cases: it runs once for each value of the int, for the lanes that have that value.

const (
	maxCaseSteps = 4_000_000 // in one trace
	maxCount     = 128       // of an int that has no bounds. The work of cases grows as its square
	maxPins      = 32
)

// A need is an int that had to be a number, with a hash of the place in the run that needed it.
type need struct {
	node  graph.Value
	place uint64
}

// A pin gives a node its value in the case that is running.
type pin struct {
	node, number graph.Value
	need         need // that the pin meets
	depth        int  // of calls, where the statement was split
}

// A splitFurtherOut unwinds to a statement at a lesser depth of calls, and splits that instead. It
// comes from a function whose cases return values of different sizes.
type splitFurtherOut pin

// A size is an int that must be a number.
type size func(*machine) int

// size compiles e, or returns nil if e is nil.
func (c *compiler) size(e syntax.Expr) size {
	if e == nil {
		return nil
	}
	x, site := c.expr(e), uint64(c.site())
	return func(m *machine) int {
		n := m.wanted(x(m).Scalar, site)
		if n.Graph() != nil {
			value.FailUntraceable(n, "a size must not depend on parameters or random draws")
		}
		return int(n.Float())
	}
}

// wanted returns an int that may be needed as a number: as one, if the cases that are running
// decide it. The place counts as well as the node, since a second run, for other lanes, may build
// the same int from other nodes.
func (m *machine) wanted(x graph.Value, site uint64) graph.Value {
	if x = m.pinned(x); !m.laddered || x.Graph() == nil {
		return x
	}
	place := graph.Mix(m.path, site)
	for _, p := range m.pins {
		if p.need.place != place {
			continue
		}
		number, pins := m.pinned(p.need.node), m.pins
		if m.pins = append(m.pins, pin{node: m.root(x), number: p.number}); m.pinned(x) != number {
			m.pins = pins
		}
		return number
	}
	m.places[x] = place
	return x
}

// split runs s, in cases if it needs them. What s assigns, it must assign last.
func (m *machine) split(s stmt) {
	if !m.laddered {
		s(m)
	} else if n, ok := m.try(s); !ok {
		m.cases(n, func(m *machine) { m.split(s) })
	}
}

// try runs s. If that needs the value of a node, it undoes the run.
func (m *machine) try(s stmt) (n need, ok bool) {
	before, sum := m.state, m.sum
	defer func() {
		if ok || m.halted {
			return
		}
		failure := recover()
		if n = m.needOf(failure, before.depth); n.node == zero {
			panic(failure)
		}
		m.state, m.sum = before, sum
	}()
	s(m)
	return need{}, true
}

// needOf returns the need behind a failure, if a statement at the depth of calls can meet it.
func (m *machine) needOf(failure any, depth int) need {
	switch failure := failure.(type) {
	case splitFurtherOut:
		if depth < failure.depth {
			return failure.need
		}
	case *value.Error:
		if place, ok := m.places[failure.Int]; ok {
			return need{failure.Int, place}
		}
	}
	return need{}
}

// cases runs s for each value that an int can take. If those cannot be told, it takes the first
// few counts, and leaves the others to a deeper trace.
func (m *machine) cases(n need, s stmt) {
	entry, before, pins, steps, node := m.active, m.exits, m.pins, m.steps-m.caseSteps, m.root(n.node)
	values, beyond := m.rangeOf(node), (*machine).giveUp
	if !(values.high-values.low < lastRung) {
		if values = (interval{0, float64(min(m.rung, maxCount))}); m.rung < maxCount {
			beyond = (*machine).stopUnrolling
		}
	}
	covered, survivors := never, never
	for k := values.low; k <= values.high; k++ {
		if m.caseSteps = m.steps - steps; m.caseSteps > maxCaseSteps || len(pins) >= maxPins {
			m.halt(errUntraceable)
		}
		number := value.OfInt(int(k)).Scalar
		here := node.Equal(number)
		m.pins, m.active, covered = append(m.pins[:len(pins)], pin{node, number, n, m.depth}), entry.And(here), covered.Or(here)
		m.attempt(s)
		survivors = survivors.Or(m.active)
	}
	m.pins, m.active = pins, entry.And(covered.Not())
	m.attempt(beyond)
	if m.active = entry; m.exits != before {
		m.active = entry.And(survivors)
	}
}

// unequalSizes deals with lanes that have values of different sizes.
func (m *machine) unequalSizes() {
	for _, p := range slices.Backward(m.pins) {
		if m.depth > 0 && p.depth == m.depth {
			panic(splitFurtherOut(p))
		}
	}
	m.giveUp()
}

// pinReach is how many operations a pin is followed through, as from k to 2·k + 1.
const pinReach = 6

func isArithmetic(x graph.Value) bool {
	return slices.Contains([]graph.Op{graph.OpAdd, graph.OpSub, graph.OpMul, graph.OpNeg}, x.Op())
}

// pinned returns x as a number if the cases that are running decide it, and otherwise as it is.
func (m *machine) pinned(x graph.Value) graph.Value { return m.pinnedWithin(x, pinReach) }

func (m *machine) pinnedWithin(x graph.Value, reach int) graph.Value {
	if len(m.pins) == 0 || x.Graph() == nil {
		return x
	}
	for _, p := range m.pins {
		if p.node == x {
			return p.number
		}
	}
	if reach == 0 || !isArithmetic(x) {
		return x
	}
	id := m.graph.Node(x)
	args := m.graph.Args(id)
	for i, arg := range args {
		if args[i] = m.pinnedWithin(arg, reach-1); args[i].Graph() != nil {
			return x
		}
	}
	return m.graph.Rebuild(id, args[:])
}

// root returns the node that x is a simple function of, so that one split serves k and k + 1.
func (m *machine) root(x graph.Value) graph.Value {
	for range pinReach {
		if !isArithmetic(x) {
			break
		}
		args := m.graph.Args(m.graph.Node(x))
		open := slices.DeleteFunc(args[:], func(arg graph.Value) bool { return m.pinned(arg).Graph() == nil })
		if len(open) != 1 {
			break
		}
		x = open[0]
	}
	return x
}
