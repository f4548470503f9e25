package quadrature

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/internal/fuse"
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/iterate"
	"github.com/carlo-mc/carlo/internal/kernel"
	"github.com/carlo-mc/carlo/internal/roots"
)

// A cutter integrates over the whole range, and then cuts it at the kinks and jumps in any lane
// that was slow to settle. Across a kink the rule needs hundreds of times the points. Cutting comes
// second because smooth densities have comparisons in them too.
type cutter struct {
	*refiner
	f    *graph.Function
	cut  *kernel.Machine // compiled when it is first needed
	ends []float64       // its results
}

func (c *cutter) run(in, out []float64) {
	lanes := c.lanes
	c.refine(in, out, usualLevels, nil)
	var slow []int
	for lane, y := range out[:lanes] {
		if math.IsNaN(y) && !iterate.IsIdle(in, lane, lanes) {
			slow = append(slow, lane)
		}
	}
	if slow == nil {
		return
	}
	if c.cut == nil {
		ends := pieces(c.f)
		c.cut, c.ends = fuse.Values(ends).Compile(lanes).NewMachine(), make([]float64, len(ends.Outputs())*lanes)
	}
	c.cut.Run(0, in, c.ends)
	piece, part := slices.Clone(in), make([]float64, len(out))
	clear(piece[:2*lanes]) // the other lanes get an empty range
	// addUp refines each piece, and sums what that leaves in result.
	addUp := func(result []float64, levels int, whole []float64) []float64 {
		sum := make([]float64, len(out))
		for ends := c.ends; len(ends) > lanes; ends = ends[lanes:] {
			for _, lane := range slow {
				piece[lane], piece[lanes+lane] = ends[lane], ends[lanes+lane]
			}
			c.refine(piece, part, levels, whole)
			floats.Add(sum, result)
		}
		return sum
	}
	sum := addUp(part, maxLevels, addUp(c.sums[len(out):], 1, nil))
	for _, lane := range slow {
		for i := lane; i < len(out); i += lanes {
			out[i] = sum[i]
		}
	}
}

// pieces returns the map from a rule's inputs to the ends of the pieces, in rising order. It seeks
// each kink by Newton's method from both ends of the range. A cut that is not needed does no harm.
func pieces(f *graph.Function) *graph.Function {
	const (
		near, steps = 100, 100
		far         = 1e9 // past which a comparison is taken for a guard against overflow
	)
	return graph.Trace(len(f.Graph().Inputs()), func(in []graph.Value) []graph.Value {
		low, high, params := in[0], in[1], append([]graph.Value{zero}, in[2:]...)
		left, right := low.IsFinite().Select(low, high.Shift(-near)), high.IsFinite().Select(high, low.Shift(near))
		var cuts []graph.Value
		for _, side := range sides(f) {
			for _, share := range []float64{1e-6, 1 - 1e-6} {
				guess := []graph.Value{right.Sub(left).FMA(graph.Const(share), left)}
				at := roots.Solve(side, guess, params, math.MaxFloat64, steps)[0]
				at = at.Abs().Less(graph.Const(far)).Select(at, low).Max(low).Min(high)
				for i, cut := range cuts { // an insertion sort
					cuts[i], at = cut.Min(at), at.Max(cut)
				}
				cuts = append(cuts, at)
			}
		}
		return slices.Concat(in[:1], cuts, in[1:2])
	})
}

// sides returns, for each comparison, minimum, maximum or absolute value of x in f, the function
// whose sign picks its side. An f that reads the gap has none, since a cut would change the gap.
func sides(f *graph.Function) (list []*graph.Function) {
	const most = 100
	g := graph.New()
	in := make([]graph.Value, len(f.Graph().Inputs()))
	for i := range in {
		in[i] = g.Input()
	}
	x, gap, y := in[0], in[1], f.Apply(in...)[0]
	if y.DependsOn(gap) {
		return nil
	}
	for id, live := range g.Live(y) {
		var side graph.Value
		switch v := g.Value(graph.ID(id)); v.Op() {
		case graph.OpLess, graph.OpLessEq, graph.OpMin, graph.OpMax:
			side = v.Operand(0).Sub(v.Operand(1))
		case graph.OpAbs:
			side = v.Operand(0)
		}
		if live && len(list) < most && side.DependsOn(x) {
			list = append(list, g.Function(side))
		}
	}
	return list
}
