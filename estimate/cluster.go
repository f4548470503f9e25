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
	fitted = diagonal(mean, func(i int) float64 { return sd[i] })
	loss = fitted.logVolume() + 2*float64(dim)/evidence
	if dim > 1 && dim <= mostCorrelated && evidence > float64(2*dim+8) {
		full, ok := correlated(mean, sd, centred, 1+1/evidence)
		if fullLoss := full.logVolume() + float64(dim*(dim+3))/2/evidence*1.5; ok && fullLoss < loss {
			return full, fullLoss
		}
	}
	// The noise of many coordinates that play no part would add up, so those stay standard.
	const errors = 2.5
	for i := range mean {
		if noise := errors / math.Sqrt(evidence); math.Abs(mean[i]) < noise && math.Abs(scalar.Log(sd[i])) < min(noise, 0.7) {
			mean[i], fitted.Factor[i][0] = 0, 1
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

// A cluster is some of a search's points, with their fit.
type cluster struct {
	cloud
	component
	loss float64 // of all its points
}

func newCluster(c cloud) cluster {
	const worth = 0.5 // of a snapshot, beside an independent point
	n := float64(c.size())
	fitted, loss := c.fit(slices.Repeat([]float64{1 / n}, c.size()), worth*n)
	return cluster{c, fitted, n * (loss - scalar.Log(n))}
}

// separate cuts the clouds into at most the given number of clusters, halving each for as long as
// two normal distributions describe it better than one.
func separate(clouds []cloud, most int) (components []component) {
	var queue []cluster
	for _, c := range clouds {
		if c.size() > 0 {
			queue = append(queue, newCluster(c))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if len(components)+len(queue) < most {
			if halves := queue[0].halve(); halves != nil {
				queue = append(queue, halves...)
				continue
			}
		}
		queue[0].Share = float64(queue[0].size())
		components = append(components, queue[0].component)
	}
	if len(components) <= max(2, len(clouds)) {
		return components
	}
	return regroup(join(clouds), components)
}

// regroup gives each point to the component that suits it best, and fits them again. That mends
// regions that an early cut went through. Their shares are counts of points.
func regroup(points cloud, components []component) (regrouped []component) {
	m := &mixture{len(points), components}
	for k := range components {
		components[k].Share /= float64(points.size())
	}
	members := make([][]int, len(components))
	for i, owner := range points.evaluate(func(z []value) value {
		_, owner := m.weigh(z)
		return owner
	}) {
		members[int(owner)] = append(members[int(owner)], i)
	}
	for _, own := range members {
		if len(own) >= snapshots {
			regrouped = append(regrouped, newCluster(points.subset(own)).component)
		}
	}
	return regrouped
}

// halve returns two clusters that are better than c, or nil. It tries 2-means from a few starts.
func (c cluster) halve() []cluster {
	const starts, leastGain = 3, 10
	for start := range starts {
		a := c.point(start * c.size() / snapshots / starts)
		b := c.point(floats.MaxIdx(c.distances(a)))
		if start == 1 { // a far point may be a stray, so try a typical far one too
			distances, order := c.distances(a), make([]int, c.size())
			floats.ArgsortStable(distances, order)
			b = c.point(order[len(order)*7/8])
		}
		if sides := c.twoMeans(a, b); min(len(sides[0]), len(sides[1])) >= snapshots {
			halves := []cluster{newCluster(c.subset(sides[0])), newCluster(c.subset(sides[1]))}
			if halves[0].loss+halves[1].loss < c.loss-leastGain {
				return halves
			}
		}
	}
	return nil
}

func (c cloud) point(k int) []float64 {
	x := make([]float64, len(c))
	for i, column := range c {
		x[i] = column[k]
	}
	return x
}

func (c cloud) distances(from []float64) []float64 {
	squares := make([]float64, c.size())
	for i, column := range c {
		for k, x := range column {
			squares[k] += float64((x - from[i]) * (x - from[i]))
		}
	}
	return squares
}

// twoMeans returns the points that are nearer to each of two centres, which start at a and b.
func (c cloud) twoMeans(a, b []float64) (sides [2][]int) {
	const rounds = 5
	along, shares := make([]float64, c.size()), [2][]float64{make([]float64, c.size()), make([]float64, c.size())}
	for range rounds {
		clear(along)
		middle := 0.0
		for i, column := range c {
			floats.AddScaled(along, b[i]-a[i], column)
			middle += float64((b[i] - a[i]) * (a[i] + b[i]) / 2)
		}
		before := len(sides[0])
		sides[0], sides[1] = sides[0][:0], sides[1][:0]
		for k, x := range along {
			side := 0
			if x > middle {
				side = 1
			}
			sides[side], shares[side][k], shares[1-side][k] = append(sides[side], k), 1, 0
		}
		if len(sides[0]) == before || len(sides[0]) == 0 || len(sides[1]) == 0 {
			break
		}
		for i, column := range c {
			a[i], b[i] = floats.Dot(column, shares[0])/float64(len(sides[0])), floats.Dot(column, shares[1])/float64(len(sides[1]))
		}
	}
	return sides
}
