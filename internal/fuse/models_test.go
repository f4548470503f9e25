package fuse

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A model builds a log density of n rows, in one of the shapes that users' programs have.
type model func(r *rand.Rand, x []graph.Value, n int) graph.Value

func normal(y, mu, sigma graph.Value) graph.Value {
	return y.Sub(mu).Div(sigma).Square().Scale(-0.5).Sub(vmath.Log(sigma))
}

// overRows adds a term for each of n rows, one at a time as a scalar loop does.
func overRows(n int, term func(i int) graph.Value) graph.Value {
	var total graph.Value
	for i := range n {
		total = total.Add(term(i))
	}
	return total
}

// datum is often 0, 1 or a repeat, as real data is.
func datum(r *rand.Rand) float64 {
	if r.IntN(2) == 0 {
		return float64(r.IntN(4) - 1)
	}
	return r.NormFloat64()
}

func predictor(r *rand.Rand, x []graph.Value) graph.Value {
	return overRows(len(x), func(k int) graph.Value { return x[k].Scale(datum(r)) })
}

var sumAndProduct = func() *graph.Routine {
	r := graph.Pointwise("sum and product", 2, 2, func(in, out []float64) { out[0], out[1] = in[0]+in[1], in[0]*in[1] })
	r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
		return []graph.Value{adjoints[1].FMA(in[1], adjoints[0]), adjoints[1].FMA(in[0], adjoints[0])}
	}
	return r
}()

var cube = func() *graph.Routine {
	r := graph.Pointwise("cube", 1, 1, func(in, out []float64) { out[0] = in[0] * in[0] * in[0] })
	r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
		return []graph.Value{in[0].Square().Scale(3).Mul(adjoints[0])}
	}
	return r
}()

// neighbours returns the routine that gives log(x[i]·x[i+1]) for each i.
func neighbours(n int) *graph.Routine {
	r := graph.Pointwise("neighbours", n+1, n, func(in, out []float64) {
		for i := range out {
			out[i] = math.Log(in[i] * in[i+1])
		}
	})
	r.Pullback = func(in, _, adjoints []graph.Value) []graph.Value {
		results := make([]graph.Value, n+1)
		for i, adjoint := range adjoints {
			results[i], results[i+1] = results[i].Add(adjoint.Div(in[i])), adjoint.Div(in[i+1])
		}
		return results
	}
	return r
}

// largeCalls has operands that are numbers, inputs, repeats and other calls' results. Some results
// are not used, and the last call gives NaN where its side is not taken.
func largeCalls(r *rand.Rand, x []graph.Value, n int) graph.Value {
	routine, operands := neighbours(n), make([]graph.Value, n+1)
	for i := range operands {
		operands[i] = [...]graph.Value{
			graph.Const(2 + r.Float64()), x[r.IntN(4)].Square().Shift(2), vmath.Exp(x[r.IntN(inputs)]).Shift(2 + r.Float64()),
		}[r.IntN(3)]
	}
	first := routine.Call(operands...)
	second := routine.Call(append(slices.Clone(first), operands[0])...)
	third := routine.Call(append(slices.Clone(first), x[5])...)
	total := overRows(n, func(i int) graph.Value { return second[i/2].Mul(operands[i]).Add(first[i/3]) })
	return total.Add(x[5].Greater(graph.Const(0)).Select(third[n-1].Add(third[0]), x[6]))
}

const inputs = 48

var models = map[string]model{
	"constant": func(*rand.Rand, []graph.Value, int) graph.Value { return graph.Const(3) },
	"input":    func(_ *rand.Rand, x []graph.Value, _ int) graph.Value { return x[3] },
	"regression": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value { return normal(graph.Const(datum(r)), predictor(r, x[:5]), vmath.Exp(x[5])) })
	},
	"weighted collinear regression": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			mu := x[0].Add(x[1]).Scale(datum(r)).Add(x[2].Scale(0))
			return normal(graph.Const(datum(r)), mu, graph.Const(1+r.Float64())).Add(mu.Square().Mul(x[3]))
		})
	},
	"hierarchy": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		effect := func(j int) graph.Value { return x[4+j].Mul(vmath.Exp(x[1])).Add(x[0]) }
		prior := overRows(40, func(j int) graph.Value { return normal(x[4+j], graph.Const(0), graph.Const(1)) })
		return prior.Add(overRows(n, func(int) graph.Value {
			return normal(graph.Const(datum(r)), effect(r.IntN(40)).Add(x[2].Scale(datum(r))), vmath.Exp(x[3]))
		}))
	},
	"crossed effects": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			return normal(graph.Const(datum(r)), x[r.IntN(12)].Sub(x[r.IntN(12)]), vmath.Exp(x[20+r.IntN(2)]))
		})
	},
	"logistic": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			eta := predictor(r, x[:3]).Add(x[3+r.IntN(9)].Mul(x[12+r.IntN(9)]))
			return vmath.Log1pExp(eta.Scale(float64(2*r.IntN(2) - 1))).Neg()
		})
	},
	"logarithms": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			z := x[0].Shift(r.NormFloat64()).Square()
			return vmath.Log1p(z).Scale(-2.5).Add(vmath.Log(z.Scale(1e-200))).Add(vmath.LogSumExp(z, x[1]))
		})
	},
	"wide poisson": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			eta := predictor(r, x).Scale(0.1)
			return eta.Scale(float64(r.IntN(5))).Sub(vmath.Exp(eta))
		})
	},
	"recurrence": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		sigma := graph.Const(1)
		return overRows(n, func(int) graph.Value {
			y := graph.Const(r.NormFloat64())
			sigma = vmath.Exp(x[0]).Add(y.Sub(x[1]).Square().Scale(0.1)).Add(vmath.InvLogit(x[2]).Mul(sigma.Square())).Sqrt()
			return normal(graph.Const(datum(r)), x[1], sigma)
		})
	},
	"random walk": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		var level, decay graph.Value
		return overRows(n, func(i int) graph.Value {
			level, decay = level.Add(x[i%inputs].Scale(0.1)), decay.Scale(0.9).Shift(datum(r))
			if i == 0 {
				decay = x[0]
			}
			return normal(graph.Const(datum(r)), level, graph.Const(9)).Add(normal(graph.Const(1), decay, graph.Const(2)))
		})
	},
	"hidden Markov": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		a, b := x[0], x[1]
		for range n {
			y := graph.Const(r.NormFloat64())
			a, b = vmath.LogSumExp(a.Add(x[2]), b.Add(x[3])).Add(normal(y, x[6], graph.Const(2))),
				vmath.LogSumExp(a.Add(x[4]), b.Add(x[5])).Add(normal(y, x[7], vmath.Exp(x[8])))
		}
		return vmath.LogSumExp(a, b)
	},
	"many states": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		states := slices.Clone(x[:24])
		total := func() graph.Value { return overRows(len(states), func(k int) graph.Value { return states[k] }) }
		for range n / len(states) {
			y, sum := r.NormFloat64(), total()
			for k, state := range states {
				states[k] = vmath.Tanh(state.Mul(sum).Add(x[24+k].Scale(y)))
			}
		}
		return total()
	},
	"filter": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		mean, variance := x[0], graph.Const(1)
		return overRows(n, func(int) graph.Value {
			total := variance.Add(vmath.Exp(x[1]))
			surprise, gain := graph.Const(r.NormFloat64()).Sub(mean), variance.Div(total)
			mean = mean.Add(gain.Mul(surprise)).Add(x[1+r.IntN(3)].Mul(gain)).Mul(vmath.InvLogit(x[2]))
			variance = variance.Sub(variance.Mul(gain)).Add(x[3].Square())
			return vmath.Log(total).Add(surprise.Square().Div(total)).Neg()
		})
	},
	"long sum inside a function": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return vmath.Log(overRows(5*n, func(int) graph.Value { return vmath.Exp(x[r.IntN(inputs)].Scale(r.NormFloat64())) }))
	},
	"long chain": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		v := x[0]
		for range n {
			v = v.Mul(vmath.InvLogit(x[1])).Shift(r.Float64()).Abs().Sqrt()
		}
		return v
	},
	"branches on shared values": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			v := x[r.IntN(inputs)]
			root := vmath.Log(v).Add(v.Sqrt())
			return v.Greater(graph.Const(0)).Select(root.Mul(x[0].Shift(r.Float64())), v.Square().Neg())
		})
	},
	"routines": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			pair := sumAndProduct.Call(x[r.IntN(4)], vmath.Exp(x[4+r.IntN(4)]))
			return cube.Call(pair[r.IntN(2)].Shift(r.Float64()))[0]
		})
	},
	"correlated rows": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			var z graph.Value
			return overRows(14, func(k int) graph.Value {
				z = x[k].Shift(r.NormFloat64()).Sub(z.Mul(x[14+k]))
				return z.Square().Neg()
			})
		})
	},
	"many classes": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value {
			y := r.NormFloat64()
			return vmath.Log(overRows(40, func(k int) graph.Value { return vmath.Exp(x[k].Shift(y).Square().Neg()) }))
		})
	},
	"classes on a grid": func(r *rand.Rand, x []graph.Value, n int) graph.Value {
		return overRows(n, func(int) graph.Value { // some parts recur in other rows, and some do not
			return vmath.Log(overRows(40, func(k int) graph.Value { return vmath.Tanh(x[k].Shift(float64(r.IntN(n)))).Square() }))
		})
	},
	"large calls":  largeCalls,
	"random terms": randomTerms,
}

// randomTerms repeats a few random smooth shapes over random operands, some of them earlier results.
func randomTerms(r *rand.Rand, x []graph.Value, n int) graph.Value {
	steps := []func(a, b graph.Value) graph.Value{
		graph.Value.Add, graph.Value.Sub, graph.Value.Mul, vmath.LogSumExp,
		func(a, b graph.Value) graph.Value { return a.Div(b.Square().Shift(1)) },
		func(a, b graph.Value) graph.Value { return a.Sub(b).Square() },
		func(a, b graph.Value) graph.Value { return a.FMA(b, a) },
		func(a, b graph.Value) graph.Value { return a.Scale(datum(r)).Add(b) },
	}
	pool, seed := slices.Clone(x), r.Uint64()
	return overRows(n, func(int) graph.Value {
		shape := rand.New(rand.NewPCG(seed, r.Uint64N(3)))
		values := []graph.Value{x[shape.IntN(4)], pool[r.IntN(len(pool))], pool[len(pool)-1], graph.Const(datum(r))}
		for range 1 + shape.IntN(5) {
			values = append(values, steps[shape.IntN(len(steps))](values[len(values)-1], values[shape.IntN(len(values))]))
		}
		last := values[len(values)-1]
		if shape.IntN(2) == 0 {
			pool = append(pool, vmath.InvLogit(last))
		}
		return last
	})
}
