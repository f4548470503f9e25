package trace

import (
	"errors"
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

// A Rejection says why one point is impossible. Any other error of a run is a fault of the program.
type Rejection struct {
	Cause *syntax.Error
	// Slow marks a point that was given up because it passed a limit.
	Slow bool
}

func (r *Rejection) Error() string { return r.Cause.Summary() }
func (r *Rejection) Unwrap() error { return r.Cause }

// A run unwinds by panicking with a *Rejection, a *syntax.Error, a *value.Error or one of these.
type (
	// A halt ends the run, even if it comes from a side of a branch that no point may take.
	halt struct{ err error }
	// An abandonment leaves code whose active lanes have all been rejected.
	abandonment struct{}
)

var errUntraceable = errors.New("the program must run a point at a time")

// run calls f, and returns the failure that ends it.
func (m *machine) run(f func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Rejection:
			err = failure
		case *syntax.Error:
			err = failure
		case *value.Error:
			if err = m.at.Errorf("%s", failure.Message); failure.Untraceable && m.point == nil {
				m.partial, err = true, errUntraceable
			}
		case halt:
			err, m.halted = failure.err, true
		case abandonment:
			err = errUntraceable
		default:
			panic(failure)
		}
	}()
	f()
	return nil
}

// attempt runs s for lanes that are not all there are. If it fails, they are rejected and are
// active no longer.
func (m *machine) attempt(s stmt) {
	before := m.state
	defer func() {
		if m.halted { // to recover and panic again at each level of a deep recursion is slow
			return
		}
		switch failure := recover().(type) {
		case nil:
			return
		case *syntax.Error:
			m.recheck = true
		case *value.Error:
			if m.needOf(failure, m.depth).node != zero {
				panic(failure)
			}
			m.recheck, m.partial = true, m.partial || failure.Untraceable
		case *Rejection, abandonment:
		default:
			panic(failure)
		}
		m.state = before
		m.exclude(always)
		m.active = never
	}()
	s(m)
}

// exclude rejects the active lanes where the condition holds.
func (m *machine) exclude(when graph.Cond) {
	when = m.active.And(when)
	if n := len(m.rejections); when != never && (n == 0 || m.rejections[n-1] != when) {
		m.rejections = append(m.rejections, when)
	}
}

// reject rejects the point where the condition holds.
func (m *machine) reject(when graph.Cond, format string, args ...any) {
	if when = m.decide(when); when == always {
		panic(&Rejection{Cause: m.at.Errorf(format, args...)})
	}
	m.exclude(when)
}

func (m *machine) rejectArgument(when graph.Cond, why library.Reason) {
	if m.decide(when) == always {
		m.reject(always, "%v", why)
	}
	m.exclude(when)
}

// fail reports a fault of the program.
func (m *machine) fail(format string, args ...any) { panic(m.at.Errorf(format, args...)) }

// stop reports a limit that has been passed.
func (m *machine) stop(format string, args ...any) { m.halt(m.at.Errorf(format, args...)) }

func (m *machine) halt(err error) {
	m.halted = true
	panic(halt{err})
}

// giveUp leaves the active lanes to be run a point at a time.
func (m *machine) giveUp() {
	m.recheck, m.partial = true, true
	panic(abandonment{})
}

// poisoned returns a sum, or NaN where the point is rejected.
func (m *machine) poisoned(s sum) graph.Value {
	for _, when := range m.rejections {
		s.add(when.Select(graph.Const(math.NaN()), zero))
	}
	return s.total()
}

// rethrow raises the error of another machine's run.
func rethrow(err error) {
	var rejection *Rejection
	if errors.As(err, &rejection) {
		panic(rejection)
	}
	panic(halt{err})
}
