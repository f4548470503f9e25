package model

import (
	"math"
	"sync"

	"github.com/carlo-mc/carlo/internal/stan/trace"
)

// A rung is a trace with its kernels. A program whose loops depend on its parameters or draws
// has a ladder of them, each unrolled further than the one before and made when first needed.
type rung struct {
	trace.Trace // whose Function has gone to the kernels
	outputs     int
	kernels     *compiled    // nil if the trace has no graph
	next        func() *rung // nil if it has no deeper one
}

func newRung(t trace.Trace) *rung {
	const vastNodes = 1 << 21
	r := &rung{Trace: t}
	if t.Function != nil {
		r.kernels, r.outputs, r.Function = newCompiled(t.Function), len(t.Outputs()), nil
		r.kernels.vast = t.Graph().Len() > vastNodes
	}
	if deeper := t.Deeper; deeper != nil {
		r.next = sync.OnceValue(func() *rung { return newRung(deeper()) })
	}
	return r
}

// A climber runs the rungs of a ladder for one goroutine.
type climber struct {
	first   *rung
	prepare func(*rung) func() (shortfall []float64) // the row is 0 in the lanes that the rung covers
	runs    []func() []float64
	waiting []bool
}

func newClimber(first *rung, lanes int, prepare func(*rung) func() []float64) *climber {
	return &climber{first: first, prepare: prepare, waiting: make([]bool, lanes)}
}

// climb calls take for each lane of x just after the lowest rung that covers it has
// run, so that its result depends on no other lane. It leaves NaN in the status of those that none covers.
func (c *climber) climb(x, status []float64, take func(lane int)) {
	for lane := range c.waiting {
		c.waiting[lane], status[lane] = true, math.NaN()
	}
	for r, height := c.first, 0; r.kernels != nil; r, height = r.next(), height+1 {
		if height == len(c.runs) {
			c.runs = append(c.runs, c.prepare(r))
		}
		done := true
		for lane, shortfall := range c.runs[height]() {
			if c.waiting[lane] && (shortfall == 0 || len(x) > 0 && math.IsNaN(x[lane])) {
				c.waiting[lane] = false
				take(lane)
			}
			done = done && !c.waiting[lane]
		}
		if done {
			return
		}
	}
}
