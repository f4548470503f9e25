package markov

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/carlo-mc/carlo/internal/markov/reduce"
	"github.com/carlo-mc/carlo/internal/markov/sparse"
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
	m, err := pack(rows)
	if err != nil {
		return nil, err
	}
	return newChain(m, slices.Clone(labels), true)
}

func pack(rows [][]float64) (*sparse.Matrix, error) {
	entries := 0
	for i, row := range rows {
		if len(row) != len(rows) {
			return nil, fmt.Errorf("markov: row %d has %d entries, but there are %d rows", i+1, len(row), len(rows))
		}
		for _, p := range row {
			if p != 0 {
				entries++
			}
		}
	}
	to, ps, start, at := make([]int32, entries), make([]float64, entries), make([]int, len(rows)+1), 0
	for i, row := range rows {
		for j, p := range row {
			if p != 0 {
				to[at], ps[at] = int32(j), p
				at++
			}
		}
		start[i+1] = at
	}
	return &sparse.Matrix{Start: start, To: to, P: ps}, nil
}

// NewSparse returns a chain from compressed rows: for k from start[i] up to start[i+1], state i
// moves to to[k] with probability p[k]. A row may be in any order, and repeated moves add up. The
// labels may be nil. The chain may keep the arguments, and the caller must then leave them alone.
func NewSparse(start []int, to []int32, p []float64, labels []string) (*Chain, error) {
	m, err := wrap(start, to, p)
	if err != nil {
		return nil, err
	}
	return newChain(m, labels, false)
}

func wrap(start []int, to []int32, p []float64) (*sparse.Matrix, error) {
	n := len(start) - 1
	if n < 0 || start[0] != 0 || start[n] != len(to) || len(p) != len(to) || !slices.IsSorted(start) {
		return nil, errors.New("markov: the starts of the rows must ascend from 0 to the number of entries")
	}
	if k := slices.IndexFunc(to, func(j int32) bool { return uint(j) >= uint(n) }); k >= 0 {
		return nil, fmt.Errorf("markov: entry %d is in column %d, but the states run from 0 to %d", k, to[k], n-1)
	}
	return &sparse.Matrix{Start: start, To: to, P: p}, nil
}

// newChain checks a matrix, and copies it before any change unless it is owned.
func newChain(m *sparse.Matrix, labels []string, owned bool) (*Chain, error) {
	c := &Chain{m: m, labels: labels}
	if err := checkStates(m.Len(), labels); err != nil {
		return nil, err
	}
	own := func() *sparse.Matrix {
		if !owned {
			c.m, owned = m.Clone(), true
		}
		return c.m
	}
	for i := range m.Len() {
		sum, err := c.sumOfRow(i)
		if err != nil {
			return nil, err
		}
		if !(math.Abs(sum-1) <= Tolerance*(1+1e-9)) {
			return nil, fmt.Errorf("markov: row %s sums to %.10g, not 1", c.Label(i), sum)
		}
		if !sparse.IsOne(sum, len(m.Targets(i))) {
			own().DivideRow(i, sum)
		}
	}
	if !c.m.IsTidy() {
		own().Tidy()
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

func (c *Chain) sumOfRow(i int) (sum float64, err error) {
	to, p := c.m.Row(i)
	for k, x := range p {
		if !(x >= 0 && x <= math.MaxFloat64) {
			return 0, fmt.Errorf("markov: row %s has %v in column %s, where a number of 0 or more was expected", c.Label(i), x, c.Label(int(to[k])))
		}
		sum += x
	}
	return sum, nil
}

// Len returns the number of states.
func (c *Chain) Len() int { return c.m.Len() }

// Moves returns the number of entries that are not 0.
func (c *Chain) Moves() int { return len(c.m.To) }

// Label returns the name of a state. Without labels, state 0 is "1".
func (c *Chain) Label(state int) string {
	if c.labels == nil {
		return strconv.Itoa(state + 1)
	}
	return c.labels[state]
}

// At returns the probability of moving from one state to another.
func (c *Chain) At(from, to int) float64 { return c.m.At(from, to) }

// Row returns the states that can follow one, ascending, and their probabilities. Do not alter them.
func (c *Chain) Row(from int) (to []int32, p []float64) { return c.m.Row(from) }

// Matrix returns all the probabilities, zeros included.
func (c *Chain) Matrix() [][]float64 { return reduce.Unpack(c.m) }

// ErrTooLarge marks the refusal of work that would take too much time or memory.
var ErrTooLarge = errors.New("the chain is too large")

// checkSize refuses work that grows as the square or cube of the states.
func (c *Chain) checkSize(work string, most int) error {
	if c.Len() > most {
		return fmt.Errorf("%w: %s can be found for at most %d states, and it has %d", ErrTooLarge, work, most, c.Len())
	}
	return nil
}
