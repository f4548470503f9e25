package mcmc

import (
	"math"
	"math/bits"
	"slices"

	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/random"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/rng"
)

// rows are rows of lanes, as kernels and models use them.
type rows struct {
	values []float64
	lanes  int
}

func newRows(n, lanes int) rows { return rows{kernel.Aligned(n * lanes), lanes} }

func (r rows) len() int { return len(r.values) / r.lanes }

// span returns n rows from the given one on.
func (r rows) span(first, n int) rows {
	return rows{r.values[first*r.lanes : (first+n)*r.lanes], r.lanes}
}

func (r rows) row(i int) []float64 { return r.values[i*r.lanes : (i+1)*r.lanes] }

// copyLane fills x from a lane, and returns it.
func (r rows) copyLane(x []float64, lane int) []float64 {
	for i := range x {
		x[i] = r.values[lane]
		lane += r.lanes
	}
	return x
}

func (r rows) appendLane(dst []float64, lane int) []float64 {
	for i := lane; i < len(r.values); i += r.lanes {
		dst = append(dst, r.values[i])
	}
	return dst
}

func (r rows) setLane(lane int, x []float64) {
	for i, v := range x {
		r.values[i*r.lanes+lane] = v
	}
}

// setIdle marks the lanes from the given one on as idle.
func (r rows) setIdle(from int) {
	for lane := from; lane < min(r.lanes, len(r.values)); lane++ {
		r.values[lane] = math.NaN()
	}
}

// busyLanes yields the lanes that are not idle.
func (r rows) busyLanes(yield func(lane int) bool) {
	for lane, first := range r.values[:min(r.lanes, len(r.values))] {
		if !math.IsNaN(first) && !yield(lane) {
			return
		}
	}
}

// setChains puts each chain in its lane.
func (r rows) setChains(chains []*chain) {
	for lane, c := range chains {
		r.setLane(lane, c.X)
	}
	r.setIdle(len(chains))
}

// seedLane starts the stream of a lane, whose state begins at the given row, from another stream.
func (r rows) seedLane(row, lane int, from *rng.Stream) {
	var s rng.Stream
	s.Seed(from.Uint64())
	random.Seed(r.values[row*r.lanes:], r.lanes, lane, &s)
}

// A laneSet has a bit for each lane.
type laneSet uint32

func firstLanes(n int) laneSet { return 1<<n - 1 }

func (s laneSet) all(yield func(lane int) bool) {
	for s != 0 && yield(bits.TrailingZeros32(uint32(s))) {
		s &= s - 1
	}
}

// laneIf compiles to code without a branch, for conditions that cannot be predicted.
func laneIf(holds bool, lane int) laneSet {
	var bit laneSet
	if holds {
		bit = 1
	}
	return bit << (lane & 31)
}

// A selector is the argument through which a kernel is given a laneSet.
type selector [1]float64

func (s *selector) of(lanes laneSet) []float64 {
	s[0] = math.Float64frombits(uint64(lanes))
	return s[:]
}

// selected returns whether each lane is in the set that the selector argument holds.
func selected(p *kernel.Program, l *kernel.Loop, argument kernel.Buffer) graph.Cond {
	own := make([]float64, GroupSize)
	for lane := range own {
		own[lane] = math.Float64frombits(1 << lane)
	}
	one := graph.Const(1) // keeps the comparison clear of subnormal numbers
	return one.Less(l.Broadcast(argument.At(0)).And(l.Load(p.Data(own).At(0))).Or(one))
}

// A place is a row of a buffer, and those that follow it.
type place struct {
	buffer kernel.Buffer
	row    int
}

func (p place) at(i int) kernel.Address { return p.buffer.At(p.row + i) }
func (p place) each() kernel.Address    { return p.buffer.Each(p.row, 1) }

// A layout hands out the rows of a buffer.
type layout struct{ rows int }

func (l *layout) take(n int) int {
	l.rows += n
	return l.rows - n
}

// drawNormals fills n rows with standard normals, and one more if n is odd.
func drawNormals(p *kernel.Program, to, streams place, n int) {
	l := p.Loop((n + 1) / 2)
	source := random.In(l, streams.buffer, streams.row)
	for i := range 2 {
		l.Store(to.buffer.Each(to.row+i, 2), source.Normal())
	}
}

// exp and log give the same bits on every processor, which those of package math do not.
func exp(x float64) float64 { return vmath.Exp(graph.Const(x)).Float() }
func log(x float64) float64 { return vmath.Log(graph.Const(x)).Float() }

func clamp(x, low, high float64) float64 { return max(low, min(x, high)) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// median returns the middle value, or the lower of two. It sorts xs.
func median(xs []float64) float64 {
	slices.Sort(xs)
	return xs[(len(xs)-1)/2]
}
