package trace

import (
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A loop is what the three kinds of loop share.
type loop struct {
	at     syntax.Pos
	site   int
	slot   int // of its variable
	body   stmt
	leaves bool // whether it may end early
}

func (c *compiler) loop(at syntax.Pos, name string, body syntax.Stmt) *loop {
	defer c.forget(len(c.scope))
	l, breaks, returns := &loop{at: at, site: c.site()}, c.breaks, c.returns
	if name != "" {
		l.slot = c.define(at, name)
	}
	c.breaks, c.returns = false, false
	l.body = c.block(body)
	l.leaves, c.breaks, c.returns = c.breaks || c.returns, breaks, c.returns || returns
	return l
}

func (c *compiler) while(s *syntax.While) stmt {
	test, l := c.test(s.Cond), c.loop(s.Pos, "", s.Body)
	return func(m *machine) {
		m.repeat(l, unbounded, func(turn int) graph.Cond {
			if turn > m.maxTurns {
				m.at = s.Pos
				m.stop("this loop takes more than the limit of %d turns", m.maxTurns)
			}
			return m.loopTest(test)
		})
	}
}

// loopTest runs the test of a loop as a statement of its own, which may fail or be split.
func (m *machine) loopTest(t test) graph.Cond {
	if m.active == always && !m.laddered {
		return t(m)
	}
	holds, entry := never, m.active
	m.attempt(func(m *machine) {
		m.split(func(m *machine) {
			if here := t(m); m.active == entry {
				holds = here
			} else {
				holds = holds.Or(m.active.And(here))
			}
		})
	})
	return holds
}

// writesTo counts the assignments so far that could change e. None changes the size of a variable.
func (c *compiler) writesTo(e syntax.Expr) (n int) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Ident:
			n += c.writes[e.Name]
		case *syntax.Call:
			return !isSizeOfVariable(e)
		}
		return true
	})
	return n
}

// isSizeOfVariable reports whether e is like rows(x) or size(x[i, j]).
func isSizeOfVariable(e *syntax.Call) bool {
	return slices.Contains([]string{"size", "rows", "cols", "num_elements", "dims"}, e.Name) && len(e.Args) == 1 &&
		!syntax.Contains(e.Args[0], mayChangeSize)
}

func mayChangeSize(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Ident, *syntax.IntLit:
		return false
	case *syntax.Indexed:
		return slices.ContainsFunc(e.Indices, func(i syntax.Index) bool { return i.At == nil })
	}
	return true
}

func (c *compiler) forRange(s *syntax.For) stmt {
	low, high, writes := c.expr(s.Low), c.expr(s.High), c.writesTo(s.High)
	l := c.loop(s.Pos, s.Name, s.Body)
	moves := c.writesTo(s.High) > writes // Stan looks at the end again before each turn
	return func(m *machine) {
		first, last := low(m).Scalar, high(m).Scalar
		if moves || first.Graph() != nil || last.Graph() != nil {
			m.repeat(l, unbounded, func(turn int) graph.Cond {
				i := first.Shift(float64(turn))
				m.frame[l.slot].Value = value.IntOf(i)
				if moves {
					return m.loopTest(func(m *machine) graph.Cond { return m.decide(i.LessEq(high(m).Scalar)) })
				}
				return m.decide(i.LessEq(last))
			})
			return
		}
		start := int(first.Float())
		m.repeat(l, max(0, int(last.Float())-start+1), func(turn int) graph.Cond {
			m.frame[l.slot].Value = value.OfInt(start + turn)
			return always
		})
	}
}

func (c *compiler) forEach(s *syntax.ForEach) stmt {
	container, l := c.expr(s.Over), c.loop(s.Pos, s.Name, s.Body)
	return func(m *machine) {
		over := container(m)
		turns, element := over.Len, over.Index
		if over.Kind == value.Matrix && over.Arrays == 0 { // by rows, as Stan's compiler does
			turns, element = over.Size, func(i int) value.Value { return value.RealOf(over.Elems[i]) }
		}
		m.repeat(l, turns, func(turn int) graph.Cond {
			m.frame[l.slot].Value = element(turn)
			return always
		})
	}
}

// unbounded is the number of turns of a loop that only its condition ends.
const unbounded = -1

// repeat runs a loop. Before each turn, next prepares it and says in which lanes it takes place.
func (m *machine) repeat(l *loop, turns int, next func(turn int) graph.Cond) {
	entry, outer, path := m.active, m.exits, m.path
	if m.at = l.at; !l.leaves && turns > MaxSteps-m.steps {
		m.spend(turns)
	}
	m.continued, m.broken = never, never
	firstPath, start := graph.Mix(path, uint64(l.site)), m.usage()
	for turn := 0; turn != turns && m.active != never; turn++ {
		m.path = firstPath + uint64(turn)
		more := next(turn)
		if more == never {
			break
		} else if more != always {
			m.broken, m.active = m.broken.Or(m.active.And(more.Not())), m.active.And(more)
		}
		m.at = l.at
		m.spend(1)
		switch long := m.steps-start.steps > MaxOpenSteps; {
		case long && turns == unbounded:
			m.stop("this loop takes more than the limit of %d steps", MaxOpenSteps)
		case long || !l.leaves:
			m.foresee(start, turn, turns)
		}
		if m.active != entry && turn >= m.rung && (turns == unbounded || m.mayShorten(turns)) {
			m.shortened = m.shortened || turns != unbounded
			m.attempt((*machine).stopUnrolling)
		} else {
			m.turn(l.body)
		}
	}
	if m.broken != never {
		if m.active = entry.And(m.active.Or(m.broken)); m.returned == outer.returned {
			m.active = entry
		}
	}
	m.continued, m.broken, m.path = outer.continued, outer.broken, path
}

// turn runs the body of a loop, and then takes back the lanes that met a continue.
func (m *machine) turn(body stmt) {
	entry, broken, returned := m.active, m.broken, m.returned
	if body(m); m.continued == never {
		return
	}
	if m.broken == broken && m.returned == returned {
		m.active = entry
	} else {
		m.active = entry.And(m.active.Or(m.continued))
	}
	m.continued = never
}
