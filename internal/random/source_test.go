package random

import (
	"testing"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/rng"
)

func TestLanesContinueTheirStreams(t *testing.T) {
	const lanes, turns = 16, 5
	p := kernel.NewProgram()
	state, out := p.Argument(), p.Argument()
	l := p.Loop(kernel.Given)
	l.Store(out.Each(0, 1), In(l, state, 0).Uniform())
	for _, backend := range kernel.Available() {
		words, got := make([]float64, StateRows*lanes), make([]float64, turns*lanes)
		streams := make([]*rng.Stream, lanes)
		for lane := range streams {
			streams[lane] = rng.New(1, uint64(lane))
			Seed(words, lanes, lane, streams[lane])
		}
		m := p.CompileFor(backend, lanes).NewMachine()
		for range 2 {
			m.Run(turns, words, got)
			for i, u := range got {
				if want := streams[i%lanes].Float64(); u != want {
					t.Fatalf("%s: draw %d is %v, want %v", backend, i, u, want)
				}
			}
		}
	}
}
