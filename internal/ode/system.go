package ode

import (
	"fmt"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A system is an ODE extended by its sensitivities. Its state is y, then the derivative of y by
// each of the varying inputs.
type system struct {
	states, params, size int
	varying              []int           // places in the list: start time, initial state, parameters
	rates                *graph.Function // of t, y and the parameters
	stop                 *graph.Function // likewise; see [nextStop]
	extended             *graph.Function // of t, the whole state and the parameters
}

// maxWork bounds the multiplications in one evaluation of a system. A step is compiled whole, in
// about 1 GB for each million.
const maxWork = 2_000_000

func newSystem(rates *graph.Function, inputs []graph.Value) (*system, error) {
	n := len(rates.Outputs())
	s := &system{states: n, params: len(inputs) - 1 - n, rates: rates, stop: nextStop(rates)}
	for place, x := range inputs {
		if x.Graph() != nil {
			s.varying = append(s.varying, place)
		}
	}
	s.size = n * (1 + len(s.varying))
	if len(s.varying) == 0 {
		s.extended = rates
		return s, nil
	}
	work := s.size
	if work <= maxWork {
		s.extended = graph.Trace(1+s.size+s.params, func(x []graph.Value) []graph.Value {
			own := slices.Concat(x[:1+n], x[1+s.size:])
			slopes := rates.Apply(own...)
			partials := jacobian(slopes, own)
			for _, row := range partials {
				work += len(s.varying) * len(slices.DeleteFunc(slices.Clone(row[1:1+n]), func(v graph.Value) bool { return v == zero }))
			}
			if work > maxWork {
				return nil
			}
			return append(slopes, s.sensitivitySlopes(partials, x[1+n:])...)
		})
	}
	if work > maxWork {
		return nil, fmt.Errorf("the sensitivities of %d states to %d parameters pass the limit of %d multiplications", n, len(s.varying), maxWork)
	}
	return s, nil
}

// sensitivitySlopes takes the partials of each rate by t, y and the parameters.
func (s *system) sensitivitySlopes(partials [][]graph.Value, sensitivities []graph.Value) (slopes []graph.Value) {
	n := s.states
	for k, place := range s.varying {
		for _, row := range partials {
			direct := zero
			if place > n {
				direct = row[place]
			}
			slopes = append(slopes, sparseDot(direct, row[1:1+n], sensitivities[n*k:][:n]))
		}
	}
	return slopes
}

func jacobian(ys, xs []graph.Value) [][]graph.Value {
	rows := make([][]graph.Value, len(ys))
	for i, y := range ys {
		rows[i] = graph.Gradient(y, xs)
	}
	return rows
}

// sparseDot returns sum + Σ x[i]·y[i], passing over terms that are known to be zero.
func sparseDot(sum graph.Value, x, y []graph.Value) graph.Value {
	for i := range x {
		if x[i] != zero && y[i] != zero {
			sum = x[i].FMA(y[i], sum)
		}
	}
	return sum
}

func (s *system) slopes(t graph.Value, z, params []graph.Value) []graph.Value {
	return s.extended.Apply(slices.Concat([]graph.Value{t}, z, params)...)
}

// initial returns the whole state at the start.
func (s *system) initial(t graph.Value, y, params []graph.Value) []graph.Value {
	z := make([]graph.Value, s.size)
	copy(z, y)
	for k, place := range s.varying {
		sensitivity := z[s.states*(k+1):]
		if place == 0 {
			for i, rate := range s.rates.Apply(slices.Concat([]graph.Value{t}, y, params)...) {
				sensitivity[i] = rate.Neg()
			}
		} else if place <= s.states {
			sensitivity[place-1] = one
		}
	}
	return z
}

func (s *system) pullback(in, out, adjoints []graph.Value) []graph.Value {
	n, firstTime := s.states, 1+s.states+s.params
	result := make([]graph.Value, len(in))
	for i, t := range in[firstTime:] {
		z, bar := out[i*s.size:][:s.size], adjoints[i*s.size:][:n]
		for k, place := range s.varying {
			result[place] = sparseDot(result[place], z[n*(k+1):][:n], bar)
		}
		if t.Graph() != nil {
			rates := s.rates.Apply(slices.Concat([]graph.Value{t}, z[:n], in[1+n:firstTime])...)
			result[firstTime+i] = sparseDot(zero, rates, bar)
		}
	}
	return result
}
