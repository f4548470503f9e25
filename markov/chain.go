package markov

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
	"github.com/carlo-mc/carlo/internal/markov/vector"
)

// MaxStates is the most states that a chain may have.
const MaxStates = 50_000_000

// Tolerance is how far from 1 a row may sum. Such a row is divided by its sum.
const Tolerance = 1e-4

// A Chain is a matrix of transition probabilities. It never changes, and is safe for concurrent use.
type Chain struct {
	m         *sparse.Matrix
	labels    []string
	once      sync.Once
	structure *Structure
}

// New returns the chain in which rows[i][j] is the probability of moving from i to j. The labels
// may be nil. It keeps neither argument.
func New(rows [][]float64, labels []string) (*Chain, error) {
	m, err := pack(rows, labels)
	if err != nil {
		return nil, err
	}
	return newChain(m, slices.Clone(labels))
}

func pack(rows [][]float64, labels []string) (*sparse.Matrix, error) {
	for i, row := range rows {
		if len(row) != len(rows) {
			return nil, fmt.Errorf("markov: row %d has %d entries, but there are %d rows", i+1, len(row), len(rows))
		}
	}
	if err := checkStates(len(rows), labels); err != nil {
		return nil, err
	}
	m, negative := sparse.FromTable(rows)
	if negative {
		return nil, checkEntries(m, labels)
	}
	return m, nil
}

// NewSparse returns a chain from compressed rows: for k from start[i] up to start[i+1], state i
// moves to to[k] with probability p[k]. A row may be in any order, and repeated moves add up. The
// labels may be nil. The chain may keep the arguments, and the caller must then leave them alone.
func NewSparse(start []int, to []int32, p []float64, labels []string) (*Chain, error) {
	m, err := wrap(start, to, p, labels)
	if err != nil {
		return nil, err
	}
	if !m.IsTidy() {
		m = m.Clone().Tidy()
	}
	return newChain(m, labels)
}

func wrap(start []int, to []int32, p []float64, labels []string) (*sparse.Matrix, error) {
	n := len(start) - 1
	if n < 0 || start[0] != 0 || start[n] != len(to) || len(p) != len(to) || !slices.IsSorted(start) {
		return nil, errors.New("markov: the starts of the rows must ascend from 0 to the number of entries")
	}
	if k := slices.IndexFunc(to, func(j int32) bool { return uint(j) >= uint(n) }); k >= 0 {
		return nil, fmt.Errorf("markov: entry %d is in column %d, but the states run from 0 to %d", k, to[k], n-1)
	}
	m := &sparse.Matrix{Start: start, To: to, P: p}
	if err := checkStates(n, labels); err != nil || vector.AllPositive(p) {
		return m, err
	}
	return m, checkEntries(m, labels)
}

// newChain checks the sums of a tidy matrix. If rows must be rescaled, it does that in a copy.
func newChain(m *sparse.Matrix, labels []string) (*Chain, error) {
	sums, err := rowSums(m, labels)
	if err != nil {
		return nil, err
	}
	c := &Chain{m: m, labels: labels}
	for i, sum := range sums {
		if !(math.Abs(sum-1) <= Tolerance*(1+1e-9)) {
			return nil, fmt.Errorf("markov: row %s sums to %.10g, not 1", c.Label(i), sum)
		}
		if !sparse.IsOne(sum, len(m.Targets(i))) {
			if c.m == m {
				c.m = &sparse.Matrix{Start: m.Start, To: m.To, P: slices.Clone(m.P)}
			}
			c.m.DivideRow(i, sum)
		}
	}
	return c, nil
}

func checkStates(n int, labels []string) error {
	switch {
	case n < 1 || n > MaxStates:
		return fmt.Errorf("markov: there are %d states, but there must be from 1 to %d", n, MaxStates)
	case labels != nil && len(labels) != n:
		return fmt.Errorf("markov: there are %d labels for %d states", len(labels), n)
	}
	return nil
}

func checkEntries(m *sparse.Matrix, labels []string) error {
	k := slices.IndexFunc(m.P, func(x float64) bool { return !(x >= 0 && x <= math.MaxFloat64) })
	if k < 0 {
		return nil
	}
	next, _ := slices.BinarySearch(m.Start, k+1)
	return fmt.Errorf("markov: row %s has %v in column %s, where a number of 0 or more was expected", label(labels, next-1), m.P[k], label(labels, int(m.To[k])))
}

// rowSums refuses sums that are not finite.
func rowSums(m *sparse.Matrix, labels []string) ([]float64, error) {
	sums := make([]float64, m.Len())
	for i := range sums {
		_, p := m.Row(i)
		if sums[i] = vector.Sum(p); !(sums[i] <= math.MaxFloat64) {
			return nil, cmp.Or(checkEntries(m, labels), fmt.Errorf("markov: the sum of row %s is too large for 64-bit arithmetic", label(labels, i)))
		}
	}
	return sums, nil
}

// Len returns the number of states.
func (c *Chain) Len() int { return c.m.Len() }

// Moves returns the number of entries that are not 0.
func (c *Chain) Moves() int { return len(c.m.To) }

// Label returns the name of a state. Without labels, state 0 is "1".
func (c *Chain) Label(state int) string { return label(c.labels, state) }

func label(labels []string, state int) string {
	if labels == nil {
		return strconv.Itoa(state + 1)
	}
	return labels[state]
}

// At returns the probability of moving from one state to another.
func (c *Chain) At(from, to int) float64 { return c.m.At(from, to) }

// Row returns the states that can follow one, ascending, and their probabilities. Do not alter them.
func (c *Chain) Row(from int) (to []int32, p []float64) { return c.m.Row(from) }

// Matrix returns all the probabilities, zeros included.
func (c *Chain) Matrix() [][]float64 { return reduce.Unpack(c.m) }

// ErrTooLarge marks the refusal of work that would take too much time or memory.
var ErrTooLarge = errors.New("the chain is too large")
