package estimate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// A cluster is some of a search's points, with their fit.
type cluster struct {
	cloud
	component
	loss float64 // of all its points
}

func newCluster(c cloud) cluster {
	n := float64(c.size())
	fitted, loss := c.fit(slices.Repeat([]float64{1 / n}, c.size()), n/c.repeats())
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

// regroup gives each point to the component that suits it best, fits them again, and joins
// those that are alike. That mends regions that an early cut went through. Their shares are counts of points.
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
	var clusters []cluster
	for _, own := range members {
		if len(own) > 0 {
			clusters = append(clusters, newCluster(points.subset(own)))
		}
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return a.size() - b.size() })
	for i, c := range clusters {
		if !c.joinNearest(clusters[i+1:]) {
			regrouped = append(regrouped, c.component)
		}
	}
	return regrouped
}

// joinNearest adds c to the nearest of the others, unless they are better apart.
func (c cluster) joinNearest(others []cluster) bool {
	if len(others) == 0 {
		return false
	}
	distances := make([]float64, len(others))
	for i, other := range others {
		distances[i] = floats.Distance(c.Mean, other.Mean, 2)
	}
	nearest := &others[floats.MinIdx(distances)]
	both := newCluster(join([]cloud{c.cloud, nearest.cloud}))
	if c.size() >= c.fewest() && c.loss+nearest.loss < both.loss-leastGain {
		return false
	}
	*nearest = both
	return true
}

// leastGain is the fall in loss that is worth another cluster.
const leastGain = 10

// repeats returns how many snapshots are worth one independent point. In many dimensions a chain
// moves little between them, and alone looks like a narrow region.
func (c cloud) repeats() float64 { return min(snapshots, 1+float64(len(c))/4) }

// fewest returns the size of the least cluster.
func (c cloud) fewest() int { return max(snapshots, int(3*c.repeats())) }

// halve returns two clusters that are better than c, or nil. It tries 2-means from a few starts.
func (c cluster) halve() []cluster {
	const starts = 3
	for start := range starts {
		a := c.point(start * c.size() / snapshots / starts)
		b := c.point(floats.MaxIdx(c.distances(a)))
		if start == 1 { // a far point may be a stray, so try a typical far one too
			distances := c.distances(a)
			farthest := tail{Values: slices.Clone(distances), Size: c.size() - c.size()*7/8}
			farthest.trim()
			b = c.point(slices.Index(distances, farthest.Floor))
		}
		if sides := c.twoMeans(a, b); min(len(sides[0]), len(sides[1])) >= c.fewest() {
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
