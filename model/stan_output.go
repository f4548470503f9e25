package model

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/stan/trace"
	"github.com/carlo-mc/carlo/mcmc"
)

// report sorts a program's variables into distinct ones and copies, and returns the trace of the
// distinct ones.
func (p *Posterior) report(variables []trace.Variable, t trace.Trace) trace.Trace {
	type identity struct {
		value     graph.Value
		generated bool // and so NaN when a draw fails
	}
	var outputs []graph.Value
	first := map[identity]int{}
	for place, v := range variables {
		if t.Function != nil {
			id := identity{t.Outputs()[place], v.Generated}
			// Where the graph is partial, it does not show that two variables agree.
			if of, seen := first[id]; seen && !v.Sampled && !t.Partial {
				p.copies = append(p.copies, mcmc.Copy{Name: v.Name, At: place, Of: of})
				continue
			}
			first[id], outputs = len(outputs), append(outputs, id.value)
		}
		role := mcmc.Derived
		if v.Sampled {
			role = mcmc.Parameter
		}
		p.variables, p.places = append(p.variables, mcmc.Variable{Name: v.Name, Role: role}), append(p.places, place)
	}
	if len(p.copies) > 0 {
		t.Function = t.Graph().Function(append(outputs, t.Outputs()[len(variables):]...)...)
	}
	return t
}

// NewOutput implements [mcmc.Model]. The variables are the parameters, transformed parameters and
// generated quantities. As in Stan, if the last block rejects a draw, its variables are NaN there;
// the error is then [mcmc.DrawErrors].
func (p *Posterior) NewOutput(lanes int) mcmc.Output {
	fill := p.newOutputKernel(lanes)
	point, row := make([]float64, p.model.Dim), make([]float64, len(p.variables)+len(p.copies))
	return func(x []float64, keys []uint64, values []float64) error {
		var flaws mcmc.DrawErrors
		for lane, status := range fill(x, keys, values) {
			if !math.IsNaN(status) || !readLane(point, x, lanes, lane) {
				continue
			}
			err := p.model.OutputsAt(point, keys[lane], p.density.Prints, row)
			if rejection, ok := errors.AsType[*trace.Rejection](err); ok {
				flaws = append(flaws, mcmc.DrawError{
					Place: rejection.Cause.Pos.String(), Key: keys[lane],
					Problem: fmt.Sprintf("The generated quantities failed in some draws, and are NaN there. For one: %s.", rejection.Cause.Summary()),
					Next:    "Mend that line of the generated quantities; the draws of the parameters are not affected.",
				})
			} else if err != nil {
				return err
			}
			for i, place := range p.places {
				values[i*lanes+lane] = row[place]
			}
		}
		if flaws != nil {
			return flaws
		}
		return nil
	}
}

// newOutputKernel returns a function that fills the values. The row that it returns, if any, is
// NaN in the lanes that must be run on their own.
func (p *Posterior) newOutputKernel(lanes int) func(x []float64, keys []uint64, values []float64) []float64 {
	if p.outputs.kernels == nil || p.model.Printing() && (p.outputs.Prints || p.density.Prints) {
		none := slices.Repeat([]float64{math.NaN()}, lanes)
		return func([]float64, []uint64, []float64) []float64 { return none }
	}
	coordinates, size := p.model.Dim*lanes, len(p.variables)*lanes
	inputs := kernel.Aligned(coordinates + lanes)
	load := func(x []float64, keys []uint64) {
		copy(inputs[:coordinates], x)
		for lane, key := range keys {
			inputs[coordinates+lane] = math.Float64frombits(key)
		}
	}
	if p.outputs.outputs == len(p.variables) { // no draw can fail
		m := p.outputs.kernels.newValues(lanes)
		return func(x []float64, keys []uint64, values []float64) []float64 {
			load(x, keys)
			m.Run(1, inputs, values)
			return nil
		}
	}
	outputs, status := kernel.Aligned(size+2*lanes), make([]float64, lanes)
	prepare := func(r *rung) func() []float64 {
		m := r.kernels.newValues(lanes)
		return func() []float64 {
			m.Run(1, inputs, outputs)
			return outputs[size+lanes:]
		}
	}
	if p.outputs.next == nil {
		run := prepare(p.outputs)
		return func(x []float64, keys []uint64, values []float64) []float64 {
			load(x, keys)
			run()
			copy(values, outputs[:size])
			return outputs[size:][:lanes]
		}
	}
	c := newClimber(p.outputs, lanes, prepare)
	return func(x []float64, keys []uint64, values []float64) []float64 {
		load(x, keys)
		c.climb(inputs[:coordinates], status, func(lane int) {
			status[lane] = outputs[size+lane]
			copyLane(values, outputs[:size], lanes, lane)
		})
		return status
	}
}

// A lockedWriter lets many goroutines print.
type lockedWriter struct {
	mutex  sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.writer.Write(text)
}
