package model

import (
	"fmt"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
)

const (
	evalLanes = 32
	evalTurns = 16 // of a block, whose columns stay in the first-level cache
	evalBlock = evalLanes * evalTurns
)

// compile returns a kernel whose arguments are a block of each variable, and the values.
func (f *Formula) compile() *kernel.Kernel {
	p := kernel.NewProgram()
	columns, out := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	x := make([]graph.Value, len(f.variables))
	for i := range x {
		x[i] = l.Load(columns.Each(i*evalTurns, 1))
	}
	l.Store(out.Each(0, 1), f.function.Apply(x...)[0])
	return p.Compile(evalLanes)
}

type formulaMachine struct {
	*kernel.Machine
	columns, out []float64
}

// Eval sets out[i] to the value at the point whose variables are columns[0][i], columns[1][i] and
// so on, using the processor's vector instructions. Where the formula is undefined, that is NaN.
func (f *Formula) Eval(out []float64, columns ...[]float64) error {
	if len(columns) != len(f.variables) {
		return fmt.Errorf("the formula has %d variables, but %d columns were given", len(f.variables), len(columns))
	}
	for i, column := range columns {
		if len(column) != len(out) {
			return fmt.Errorf("the column of %s has %d values, but the output has %d", f.variables[i], len(column), len(out))
		}
	}
	m, _ := f.machines.Get().(*formulaMachine)
	if m == nil {
		m = &formulaMachine{f.kernel().NewMachine(), kernel.Aligned(len(columns) * evalBlock), kernel.Aligned(evalBlock)}
	}
	defer f.machines.Put(m)
	for at := 0; at < len(out); at += evalBlock {
		n := min(evalBlock, len(out)-at)
		for i, column := range columns {
			copy(m.columns[i*evalBlock:], column[at:at+n])
		}
		if n == evalBlock {
			m.Run(evalTurns, m.columns, out[at:])
		} else {
			m.Run((n+evalLanes-1)/evalLanes, m.columns, m.out)
			copy(out[at:], m.out[:n])
		}
	}
	return nil
}
