package estimate

import (
	"math"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A warp is a proposal whose standard normal coordinates are independent, each with a shape of its
// own. It suits what a mixture of normal distributions does not: many coordinates that are each
// skewed or cut off, and failure regions too many to list, such as any 3 of 50 components.
type warp []polyline

// A polyline is a rising function through two or more knots. It goes straight on past the outer ones.
type polyline struct{ From, To []float64 }

func (p polyline) slope(i int) float64 { return (p.To[i+1] - p.To[i]) / (p.From[i+1] - p.From[i]) }

func (p polyline) inverse() polyline { return polyline{p.To, p.From} }

// at builds the function and its slope.
func (p polyline) at(x value) (y, slope value) {
	var intercept value
	for i := range len(p.From) - 1 {
		past := graph.Bool(i == 0).Or(x.Greater(graph.Const(p.From[i])))
		slope = past.Select(graph.Const(p.slope(i)), slope)
		intercept = past.Select(graph.Const(math.FMA(-p.slope(i), p.From[i], p.To[i])), intercept)
	}
	return x.FMA(slope, intercept), slope
}

// apply builds the image of a point, and the log of the volume that it then stands for.
func (w warp) apply(x []value, line func(polyline) polyline) (y []value, logVolume value) {
	const together = 8 // slopes, whose product neither overflows nor underflows
	y, volume := make([]value, len(x)), one
	for i := range x {
		var slope value
		y[i], slope = line(w[i]).at(x[i])
		if volume = volume.Mul(slope); (i+1)%together == 0 || i+1 == len(x) {
			logVolume, volume = logVolume.Add(vmath.LogPositive(volume)), one
		}
	}
	return y, logVolume
}

func (w warp) draw(src *random.Source) (z []value, logWeight value) {
	normals := uniforms(src, len(w))
	for i, u := range normals {
		normals[i] = vmath.InvPhiUniform(u)
	}
	z, logVolume := w.apply(normals, func(p polyline) polyline { return p })
	return z, sumOfSquares(normals).Sub(sumOfSquares(z)).Scale(0.5).Add(logVolume)
}

func (w warp) logWeight(z []value) value {
	normals, logVolume := w.apply(z, polyline.inverse)
	return sumOfSquares(normals).Sub(sumOfSquares(z)).Scale(0.5).Sub(logVolume)
}
