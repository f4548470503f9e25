package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/scalar"
)

// A cloud is points, as a column for each coordinate.
type cloud [][]float64

func (c cloud) size() int { return len(c[0]) }

func (c cloud) subset(members []int) cloud {
	subset, memory := make(cloud, len(c)), make([]float64, len(c)*len(members))
	for i, column := range c {
		subset[i] = memory[i*len(members):][:len(members)]
		for k, member := range members {
			subset[i][k] = column[member]
		}
	}
	return subset
}

func join(clouds []cloud) cloud {
	all := make(cloud, len(clouds[0]))
	for _, c := range clouds {
		for i := range all {
			all[i] = append(all[i], c[i]...)
		}
	}
	return all
}

// evaluate returns what build computes at each point.
func (c cloud) evaluate(build func(z []value) value) []float64 {
	turns := (c.size() + lanes - 1) / lanes
	p, memory, z := kernel.NewProgram(), kernel.Aligned(len(c)*turns*lanes), make([]value, len(c))
	p.Use = kernel.Brief
	in, out, l := p.Data(memory), p.Argument(), p.Loop(turns)
	for i, column := range c {
		copy(memory[i*turns*lanes:], column)
		z[i] = l.Load(in.Each(i*turns, 1))
	}
	l.Store(out.Each(0, 1), build(z))
	values := kernel.Aligned(turns * lanes)
	p.Compile(lanes).NewMachine().Run(0, values)
	return values[:c.size()]
}

const mostCorrelated = 40 // dimensions

// fit returns the normal distribution of the weighted points, which are worth evidence independent
// ones. Its loss is the log loss that it should have on a new point, up to a constant. Correlations
// are fitted only if they lower that.
func (c cloud) fit(weights []float64, evidence float64) (fitted component, loss float64) {
	dim := len(c)
	mean, sd, centred := make([]float64, dim), make([]float64, dim), make(cloud, dim)
	roots := make([]float64, len(weights))
	for k, w := range weights {
		roots[k] = math.Sqrt(w)
	}
	for i, column := range c {
		mean[i], centred[i] = floats.Dot(column, weights), make([]float64, len(column))
		for k, x := range column {
			centred[i][k] = (x - mean[i]) * roots[k]
		}
		sd[i] = max(math.Sqrt(floats.Dot(centred[i], centred[i])*(1+1/evidence)), 1e-15*(1+math.Abs(mean[i])))
	}
	fitted = diagonal(slices.Clone(mean), func(i int) float64 { return sd[i] })
	// The noise of many coordinates that play no part would add up. So a coordinate stays standard
	// unless its own fit gains more than the luckiest of them would.
	price := (2 + scalar.Log(float64(dim))) / max(evidence-1, evidence/2)
	for i := range mean {
		own, standard := scalar.Log(sd[i])+price, (float64(mean[i]*mean[i])+float64(sd[i]*sd[i])/(1+1/evidence)-1)/2
		if loss += min(own, standard); standard < own {
			fitted.Mean[i], fitted.Factor[i][0] = 0, 1
		}
	}
	if dim > 1 && dim <= mostCorrelated && evidence > float64(2*dim+8) {
		full, ok := correlated(mean, sd, centred, 1+1/evidence)
		if fullLoss := full.logVolume() + float64(dim)*(price+0.75*float64(dim-1)/evidence); ok && fullLoss < loss {
			return full, fullLoss
		}
	}
	return fitted, loss
}

func correlated(mean, sd []float64, centred cloud, inflation float64) (c component, ok bool) {
	correlation := mat.NewSymDense(len(mean), nil)
	for i := range mean {
		correlation.SetSym(i, i, 1+1e-14)
		for j := range i {
			correlation.SetSym(i, j, floats.Dot(centred[i], centred[j])*inflation/sd[i]/sd[j])
		}
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(correlation) {
		return c, false
	}
	c = component{Mean: mean, Factor: make([][]float64, len(mean))}
	for i := range mean {
		for j := range i + 1 {
			c.Factor[i] = append(c.Factor[i], sd[i]*cholesky.RawU().At(j, i))
		}
	}
	return c, true
}
