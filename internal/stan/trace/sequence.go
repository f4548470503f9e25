package trace

import "github.com/carlo-mc/carlo/internal/stan/syntax"

// A sequence is a list of statements.
type sequence []struct {
	run      stmt
	declared *declaration // or nil
}

func (c *compiler) sequence(stmts []syntax.Stmt) (q sequence, declared []*declaration) {
	q = make(sequence, len(stmts))
	for i, s := range stmts {
		if decl, ok := s.(*syntax.Decl); ok {
			d := c.declaration(decl)
			q[i].run, q[i].declared, declared = d.run, d, append(declared, d)
		} else {
			q[i].run = c.stmt(s)
		}
	}
	return q, declared
}

// run runs the statements until no lane is left.
func (q sequence) run(m *machine) {
	m.steps += len(q)
	for i, s := range q {
		switch {
		case m.active == never:
			return
		case m.laddered:
			if q[i:].runFirstInCases(m) {
				return
			}
		case m.active == always:
			s.run(m)
		default:
			m.attempt(s.run)
		}
	}
}

// runFirstInCases runs the first statement, split if need be. If it declares a variable whose sizes
// need cases, those take in the rest of the sequence, and it reports that.
func (q sequence) runFirstInCases(m *machine) (all bool) {
	first := func(m *machine) {
		if q[0].declared == nil {
			m.split(q[0].run)
		} else if n, ok := m.try(q[0].declared.allocate); ok {
			m.split(q[0].declared.initialise)
		} else {
			all = true
			m.cases(n, q.run)
		}
	}
	if m.active == always {
		first(m)
	} else {
		m.attempt(first)
	}
	return all
}
