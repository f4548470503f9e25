package trace

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A Variable is one scalar of the output.
type Variable struct {
	Name string
	// Sampled marks a scalar of a parameter, unless its constraint fixes it.
	Sampled bool
	// Generated marks a generated quantity.
	Generated bool
}

// reported returns the variables of the output.
func (p *Program) reported() []*declaration {
	return slices.Concat(p.parameters.declared, p.transformedParameters.declared, p.generatedQuantities.declared)
}

// Variables returns the scalars of the output.
func (b *Model) Variables() (variables []Variable, err error) {
	m, p := b.newMachine(), b.program
	err = m.run(func() {
		for i, d := range p.reported() {
			shape, isParameter := d.shape(m, d.typ), i < len(p.parameters.declared)
			if m.at = d.at; len(variables)+shape.Size > MaxVariables {
				m.stop("the program has more than the limit of %d variables in its output", MaxVariables)
			}
			isGenerated := i >= len(p.parameters.declared)+len(p.transformedParameters.declared)
			var moves []bool
			if isParameter {
				moves = d.moving(shape)
			}
			eachScalar(shape, 0, func(offset int) {
				variables = append(variables, Variable{d.name + subscript(shape, offset, nil), isParameter && moves[offset], isGenerated})
			})
		}
	})
	return variables, err
}

// Outputs traces the map from the free coordinates and a random key to the variables. If a draw
// can fail, two more outputs follow: one that is NaN where it does, and one that is other than 0
// where a deeper trace is needed.
func (b *Model) Outputs(ctx context.Context) (Trace, error) {
	return b.trace(ctx, vastNodes, func(m *machine, next func(int) []graph.Value) []graph.Value {
		m.defineParameters(next)
		// The density has accepted the point, and rounding here must not overrule it.
		if m.program.transformedParameters.body(m); !m.partial {
			m.rejections = nil
		}
		m.draws.key = m.graph.Input()
		m.program.generatedQuantities.run(m)
		outputs := m.collect(nil, m.program.reported())
		if len(m.rejections) > 0 || m.laddered {
			outputs = append(outputs, m.poisoned(sum{}), m.shortfall(one))
		}
		return outputs
	})
}

func (m *machine) collect(values []graph.Value, declared []*declaration) []graph.Value {
	for _, d := range declared {
		v := m.frame[d.slot].Value
		eachScalar(v.Shape, 0, func(offset int) { values = append(values, v.At(offset)) })
	}
	return values
}

// OutputsAt computes the variables of one draw on numbers, and prints what the program prints. If
// verbose is set it runs the model block too, for the sake of its print statements. As in Stan, a
// block that fails leaves NaN in its variables and in those after them.
func (b *Model) OutputsAt(x []float64, key uint64, verbose bool, values []float64) error {
	m, p := b.newMachine(), b.program
	m.output, m.draws.key = b.output, graph.Bits(key)
	var done []graph.Value
	err := m.run(func() {
		m.defineParameters(taker(&x))
		done = m.collect(make([]graph.Value, 0, len(values)), p.parameters.declared)
		p.transformedParameters.body(m)
		done = m.collect(done, p.transformedParameters.declared)
		if verbose {
			p.model.run(m)
		}
		p.generatedQuantities.run(m)
		done = m.collect(done, p.generatedQuantities.declared)
	})
	for i := range values {
		if values[i] = math.NaN(); i < len(done) {
			values[i] = done[i].Float()
		}
	}
	return err
}
