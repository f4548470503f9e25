package markov

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

const normalQuantile = 1.959963984540054 // at 97.5%

// A Fit is a chain estimated from observed moves, by maximum likelihood.
type Fit struct {
	Chain  *Chain
	Totals []float64 // the moves seen from each state
	NoData []int     // the states with none, which the chain makes absorbing

	counts *sparse.Matrix
}

// FitSequences estimates a chain from sequences of states, numbered from 0 and below states. The
// labels may be nil.
func FitSequences(sequences [][]int32, states int, labels []string) (*Fit, error) {
	if err := checkStates(states, labels); err != nil {
		return nil, err
	}
	moves, err := checkSequences(sequences, states)
	if err != nil {
		return nil, err
	}
	if states*states > 4*moves+1<<12 {
		from, to := make([]int32, 0, moves), make([]int32, 0, moves)
		for _, s := range sequences {
			if len(s) > 1 {
				from, to = append(from, s[:len(s)-1]...), append(to, s[1:]...)
			}
		}
		return newFit(sparse.FromEntries(states, from, to, slices.Repeat([]float64{1}, moves)), labels)
	}
	counts := make([]uint32, states*states)
	for _, s := range sequences {
		for t := 1; t < len(s); t++ {
			counts[int(s[t-1])*states+int(s[t])]++
		}
	}
	most := min(moves, len(counts))
	m := &sparse.Matrix{Start: []int{0}, To: make([]int32, 0, most), P: make([]float64, 0, most)}
	for row := range slices.Chunk(counts, states) {
		for j, count := range row {
			if count > 0 {
				m.Append(int32(j), float64(count))
			}
		}
		m.EndRow()
	}
	return newFit(m, labels)
}

// checkSequences returns the number of moves.
func checkSequences(sequences [][]int32, states int) (moves int, err error) {
	for k, s := range sequences {
		for t, state := range s {
			if uint32(state) >= uint32(states) {
				return 0, fmt.Errorf("markov: sequence %d has state %d at step %d, but the states run from 0 to %d", k, state, t, states-1)
			}
		}
		moves += max(len(s)-1, 0)
	}
	if moves > math.MaxInt32 {
		return 0, errors.New("markov: the sequences have more than 2³¹ moves; count them, and fit the counts")
	}
	return moves, nil
}

// FitCounts estimates a chain from how often each move was seen. The labels may be nil.
func FitCounts(counts [][]float64, labels []string) (*Fit, error) {
	m, err := pack(counts)
	if err != nil {
		return nil, err
	}
	return newFit(m, labels)
}

// FitSparseCounts is [FitCounts] for compressed rows, as in [NewSparse].
func FitSparseCounts(start []int, to []int32, counts []float64, labels []string) (*Fit, error) {
	m, err := wrap(start, to, counts)
	if err != nil {
		return nil, err
	}
	return newFit(m.Clone(), labels)
}

func newFit(counts *sparse.Matrix, labels []string) (f *Fit, err error) {
	n := counts.Len()
	if err := checkStates(n, labels); err != nil {
		return nil, err
	}
	f = &Fit{Totals: make([]float64, n), counts: counts}
	for i := range n {
		if f.Totals[i], err = (&Chain{m: counts, labels: labels}).sumOfRow(i); err != nil {
			return nil, err
		}
		if f.Totals[i] == 0 {
			f.NoData = append(f.NoData, i)
		}
	}
	if len(f.NoData) == n {
		return nil, errors.New("the data hold no move from one state to the next")
	}
	counts.Tidy()
	m := &sparse.Matrix{Start: counts.Start, To: counts.To, P: slices.Clone(counts.P)}
	for i, total := range f.Totals {
		m.DivideRow(i, total)
	}
	f.Chain, err = newChain(m.Absorbing(f.NoData), slices.Clone(labels), false)
	return f, err
}

// Count returns how often a move was seen.
func (f *Fit) Count(from, to int) float64 { return f.counts.At(from, to) }

// Interval returns Wilson's 95% interval for the probability of a move, whether seen or not.
func (f *Fit) Interval(from, to int) (low, high float64) {
	if f.Totals[from] == 0 {
		return 0, 1
	}
	return wilson(f.Chain.At(from, to), f.Totals[from], normalQuantile)
}
