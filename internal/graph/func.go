package graph

// Args holds the arguments of a [Func]. Those past its arity are 0.
type Args [3]Value

// A Func is a function that stays one node until the graph has been differentiated.
type Func struct {
	Name  string
	Arity int
	// Expand builds the function from simpler nodes.
	Expand func(x Args) Value
	// Partials returns the derivative by each argument, given the function's value y.
	Partials func(x Args, y Value) Args
	// Factor, if set, writes the function as rest + log(factor), with a factor from ½ to 2 or NaN.
	Factor func(x Args) (rest, factor Value)
	// Fold, if set, is a quicker way to the bits that Expand gives for numbers.
	Fold func(x, y, z float64) float64
}

// Apply returns f of the arguments.
func (f *Func) Apply(args ...Value) Value {
	if g := graphOf(args); g != nil {
		return build(node{op: OpApply, fn: uint16(place(&g.funcs, f))}, args[:f.Arity]...)
	}
	var x Args
	copy(x[:], args)
	if f.Fold != nil {
		return Const(f.Fold(x[0].Float(), x[1].Float(), x[2].Float()))
	}
	return f.Expand(x)
}

// Func returns the function whose application x is, or nil.
func (x Value) Func() *Func {
	if x.Op() != OpApply {
		return nil
	}
	return x.g.funcs[x.g.at(ID(x.bits)).fn]
}

// A Routine is a function in plain Go. A kernel pauses while it runs.
//
// It must be pure, treat each lane on its own, and return promptly whatever its input: idle lanes
// and branches not taken hold any values, NaN included. It reports failure as NaN.
type Routine struct {
	Name            string
	Inputs, Outputs int
	// Cost is roughly the instructions that a lane takes, or 0 if that is not known.
	Cost int
	// New returns an evaluator for one goroutine. It reads input i of a lane at in[i*lanes+lane],
	// which it must not change, and writes out likewise.
	New func(lanes int) func(in, out []float64)
	// Pullback returns the adjoint of each input, given those of the outputs. It may call other
	// routines. If it is nil the derivative is 0, as for a routine that a Func expands to.
	Pullback func(in, out, adjoints []Value) []Value
}

// Pointwise returns the routine that calls f for one lane at a time. Many goroutines may call f.
func Pointwise(name string, inputs, outputs int, f func(in, out []float64)) *Routine {
	return &Routine{Name: name, Inputs: inputs, Outputs: outputs, New: func(lanes int) func(in, out []float64) {
		if lanes == 1 {
			return f
		}
		x, y := make([]float64, inputs), make([]float64, outputs)
		return func(in, out []float64) {
			for lane := range lanes {
				for i := range x {
					x[i] = in[i*lanes+lane]
				}
				f(x, y)
				for i, v := range y {
					out[i*lanes+lane] = v
				}
			}
		}
	}}
}

// Call returns the outputs of r for the arguments.
func (r *Routine) Call(args ...Value) []Value {
	if len(args) != r.Inputs {
		panic("graph: wrong number of arguments to " + r.Name)
	}
	results := make([]Value, r.Outputs)
	g := graphOf(args)
	if g == nil {
		numbers := make([]float64, r.Inputs+r.Outputs)
		for i, x := range args {
			numbers[i] = x.Float()
		}
		r.New(1)(numbers[:r.Inputs], numbers[r.Inputs:])
		for i := range results {
			results[i] = Const(numbers[r.Inputs+i])
		}
		return results
	}
	// The results are made at once, so result i of call c is always node c+1+i.
	call := g.buildList(node{op: OpCall, args: [3]ID{1: ID(place(&g.routines, r))}}, args, nil)
	for i := range results {
		results[i] = build(node{op: OpResult, args: [3]ID{1: ID(i)}}, call)
	}
	return results
}
