package fuse

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A sum of logarithms is the logarithm of a product, so a loop of them needs one logarithm for
// each maxFactors turns. That is a third of the work of a logistic regression or a mixture.
const (
	minFactors = 48
	maxFactors = 1000 // of at most 2 each, so the product cannot overflow
	// A larger weight would magnify the rounding of a factor near 1.
	maxFactorWeight = 64
)

// total has the forward pass add the body's terms to the sum, and returns what must follow it.
func (p *pass) total() (after func()) {
	var terms, stack form
	for _, sink := range p.sinks {
		terms.add(p.g, p.g.Node(sink.value), 1)
	}
	if p.turns >= minFactors {
		budget := 4 * maxTermWidth * len(p.sinks)
		terms.expand(p.g, &stack, func(id graph.ID) bool {
			budget--
			return budget > 0 && isLinear(p.g, id)
		})
	}
	var weights []float64
	var factors []graph.Value
	sum := graph.Dot(graph.Const(terms.constant), len(terms.parts), func(i int) (x, y graph.Value) {
		v, weight := p.g.Value(terms.parts[i].id), terms.parts[i].weight
		if f := v.Func(); f != nil && f.Factor != nil && p.turns >= minFactors && math.Abs(weight) <= maxFactorWeight {
			var factor graph.Value
			v, factor = f.Factor(p.g.Args(terms.parts[i].id))
			weights, factors = append(weights, weight), append(factors, factor)
		}
		if weight == 1 {
			return asProduct(v)
		}
		return v, graph.Const(weight)
	})
	p.accumulate(place{buffer: p.out}, sum)
	if len(factors) == 0 {
		return func() {}
	}
	return p.multiply(weights, factors)
}

// multiply has the pass keep products of the factors, which a loop that follows adds to the sum.
func (p *pass) multiply(weights []float64, factors []graph.Value) (after func()) {
	chunks, n := (p.turns+maxFactors-1)/maxFactors, len(factors)
	products := p.program.Scratch(chunks * n)
	p.program.Loop(chunks*n).Store(products.Each(0, 1), graph.Const(1))
	for i, factor := range factors {
		rows := make([]int32, p.turns)
		for turn := range rows {
			rows[turn] = int32(turn%chunks*n + i)
		}
		p.wanted = append(p.wanted, factor)
		p.writes = append(p.writes, func(image func(graph.Value) graph.Value) {
			p.loop.Multiply(p.address(placeAt(products, rows)), image(factor))
		})
	}
	return func() {
		l := p.program.Loop(chunks)
		for i, weight := range weights {
			l.Accumulate(p.out.At(0), vmath.Log(l.Load(products.Each(i, n))), graph.Const(weight))
		}
	}
}
