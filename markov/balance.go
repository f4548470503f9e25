package markov

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/wide"
)

// balanceTolerance is the relative gap, beyond rounding, at which detailed balance counts as broken.
const balanceTolerance = 1e-12

const roundoff = 0x1p-53

// An Imbalance shows that a class is not reversible.
type Imbalance struct {
	// Cycle is likelier in this direction than in the other. If the move back is impossible, it is
	// just the two ends of that one move.
	Cycle []int
	Ratio float64 // of the two probabilities; +Inf for a move with no way back
}

// A tree spans an irreducible chain, and weighs each state so that its own moves are in balance.
// If all other moves are too, the weights are the stationary distribution (Kolmogorov's criterion).
type tree struct {
	parent, depth []int32
	weights       []wide.Number
	gap           float64 // the largest relative imbalance of a move
}

func oneWay(from, to int32) *Imbalance { return &Imbalance{[]int{int(from), int(to)}, math.Inf(1)} }

// balance checks detailed balance in a tidy, irreducible matrix.
func balance(m *sparse.Matrix) (*tree, *Imbalance) {
	n := m.Len()
	for _, j := range m.Targets(0) { // most chains fail here, before anything is allocated
		if m.At(int(j), 0) == 0 {
			return nil, oneWay(0, j)
		}
	}
	t := &tree{parent: make([]int32, n), depth: make([]int32, n), weights: make([]wide.Number, n)}
	t.depth[0], t.weights[0] = 1, wide.Of(1)
	queue := make([]int32, 1, n)
	for head := 0; len(queue) < n; head++ {
		i := queue[head]
		to, p := m.Row(int(i))
		for k, j := range to {
			if t.depth[j] != 0 {
				continue
			}
			back := m.At(int(j), int(i))
			if back == 0 {
				return nil, oneWay(i, j)
			}
			t.parent[j], t.depth[j], queue = i, t.depth[i]+1, append(queue, j)
			t.weights[j] = t.weights[i].Mul(wide.Of(p[k])).Div(wide.Of(back))
		}
	}
	clear(queue)
	return t, t.check(m, queue)
}

// check compares each move to a later state with its reverse. Those reverses come up in the order
// of their rows, so met counts them off.
func (t *tree) check(m *sparse.Matrix, met []int32) *Imbalance {
	for i := range int32(m.Len()) {
		to, p := m.Row(int(i))
		for k := int(met[i]); k < len(to); k++ {
			j := to[k]
			if j == i {
				continue
			}
			back := m.Start[j] + int(met[j])
			switch {
			case j < i || back == m.Start[j+1] || m.To[back] > i:
				return oneWay(i, j)
			case m.To[back] < i:
				return oneWay(j, m.To[back])
			}
			if met[j]++; t.parent[j] == i || t.parent[i] == j {
				continue
			}
			ratio := t.weights[i].Mul(wide.Of(p[k])).Div(t.weights[j].Mul(wide.Of(m.P[back]))).Float()
			gap := math.Abs(ratio - 1)
			if gap > balanceTolerance+4*roundoff*float64(t.depth[i]+t.depth[j]) {
				if ratio < 1 {
					return t.cycle(j, i, 1/ratio)
				}
				return t.cycle(i, j, ratio)
			}
			t.gap = max(t.gap, gap)
		}
	}
	return nil
}

// cycle closes the move from i to j through the tree.
func (t *tree) cycle(i, j int32, ratio float64) *Imbalance {
	var down, up []int
	for i != j {
		if t.depth[i] >= t.depth[j] {
			down, i = append(down, int(i)), t.parent[i]
		} else {
			up, j = append(up, int(j)), t.parent[j]
		}
	}
	down = append(down, int(i))
	slices.Reverse(down)
	return &Imbalance{append(down, up...), min(ratio, math.MaxFloat64)}
}

// err estimates the relative error of the weights as a stationary distribution.
func (t *tree) err() float64 { return (t.gap + 2*roundoff) * float64(slices.Max(t.depth)) }

// Reversed returns the chain as it is seen when a stationary path is played backwards. The chain
// must have no transient states.
func (c *Chain) Reversed(ctx context.Context) (*Chain, error) {
	s := c.Structure()
	if len(s.Transient) > 0 {
		return nil, errors.New("a chain with transient states cannot be reversed")
	}
	weights := make([]wide.Number, c.Len())
	for _, class := range s.Closed {
		solved, err := solve(ctx, c.within(class))
		if err != nil {
			return nil, err
		}
		if solved.err > maxError || slices.Contains(solved.weights, wide.Number{}) {
			return nil, errors.New("the stationary distribution could not be found well enough to reverse the chain")
		}
		for k, i := range class.States {
			weights[i] = solved.weights[k]
		}
	}
	m := c.m.Transpose()
	for i := range m.Len() {
		from, p := m.Row(i)
		sum := 0.0
		for k, j := range from {
			p[k] = weights[j].Mul(wide.Of(p[k])).Div(weights[i]).Float()
			sum += p[k]
		}
		m.DivideRow(i, sum)
	}
	return newChain(m.Tidy(), c.labels)
}
