package vmath

import (
	"flag"
	"testing"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/scalargo"
)

var update = flag.Bool("update", false, "rewrite package scalar")

// To add a function, list it here, run go generate, and then give it its Fold.
var printed = []*graph.Func{
	&expFunc, &expm1Func, &logFunc, &logPositiveFunc, &log1pFunc, &log1pmxFunc, &powFunc,
	&logitFunc, &invLogitFunc, &log1pExpFunc, &log1mExpFunc, &logSumExpFunc, &sinPiFunc, &cosPiFunc,
	&erfcFunc, &erfcxFunc, &phiFunc, &logPhiFunc, &invPhiFunc, &invPhiUniformFunc, &invPhiLogFunc,
	&lgammaFunc, &lgammaPositiveFunc, &digammaPositiveFunc, &stirlingFunc, &stirlingSlopeFunc, &lbetaFunc,
}

func TestGenerated(t *testing.T) {
	file := scalargo.NewFile("scalar")
	for _, f := range printed {
		function := graph.Trace(f.Arity, func(x []value) []value { return []value{f.Expand(graph.Args{x[0], x[f.Arity-1]})} })
		file.Add(f.Name, f.Name+" is the function of that name in vmath.", []string{"x", "y"}[:f.Arity], function)
	}
	if err := file.Sync("../scalar/scalar.go", *update); err != nil {
		t.Error(err)
	}
}

func BenchmarkFolds(b *testing.B) {
	for _, f := range printed {
		b.Run(f.Name, func(b *testing.B) {
			x := 0.1
			for b.Loop() {
				x += 1e-10
				f.Fold(x, 2.5, 0)
			}
		})
	}
}
