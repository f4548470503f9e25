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
}

// FitSequences estimates a chain from sequences of states, numbered from 0 and below states. The
// labels may be nil.
func FitSequences(sequences [][]int32, states int, labels []string) (*Fit, error) {
	if err := checkStates(states, labels); err != nil {
		return nil, err
	}
	moves := countMoves(sequences)
	if moves == 0 {
		return nil, errNoMoves
	}
	if states*states <= 4*moves+1<<12 && moves <= math.MaxInt32 {
		if counts := tabulate(sequences, states); counts != nil {
			return fitTable(counts, states, moves, labels), nil
		}
	}
	if err := checkSequences(sequences, states); err != nil {
		return nil, err
	}
	from, to := make([]int32, 0, moves), make([]int32, 0, moves)
	for _, s := range sequences {
		if len(s) > 1 {
			from, to = append(from, s[:len(s)-1]...), append(to, s[1:]...)
		}
	}
	return newFit(sparse.FromEntries(states, from, to, slices.Repeat([]float64{1}, moves)), labels)
}

func countMoves(sequences [][]int32) (moves int) {
	for _, s := range sequences {
		moves += max(len(s)-1, 0)
	}
	return moves
}

// tabulate counts each move in a full table. It returns nil if a state is out of range.
func tabulate(sequences [][]int32, n int) []uint32 {
	counts := make([]uint32, n*n)
	for _, s := range sequences {
		var row int
		for t, state := range s {
			if uint(state) >= uint(n) {
				return nil
			}
			if t > 0 {
				counts[row+int(state)]++
			}
			row = int(state) * n
		}
	}
	return counts
}

// fitTable is [newFit] for a full table, in one pass.
func fitTable(counts []uint32, n, moves int, labels []string) *Fit {
	f, start, most := &Fit{Totals: make([]float64, n)}, make([]int, n+1), min(moves, n*n)+1
	to, p := make([]int32, most), make([]float64, most)
	for i := range n {
		seen, total := compactRow(to[start[i]:], p[start[i]:], counts[i*n:][:n])
		if f.Totals[i], start[i+1] = total, start[i]+seen; total == 0 {
			f.NoData = append(f.NoData, i)
		}
	}
	f.setChain(&sparse.Matrix{Start: start, To: to[:start[n]], P: p[:start[n]]}, labels)
	return f
}

// compactRow writes the shares of the counts that are not 0, and may write one entry more.
func compactRow(to []int32, p []float64, counts []uint32) (seen int, total float64) {
	var sum uint32
	for _, count := range counts {
		sum += count
	}
	total, p = float64(sum), p[:len(to)]
	for j, count := range counts {
		to[seen], p[seen] = int32(j), float64(count)/total
		seen += int((uint64(count) + math.MaxUint32) >> 32) // a branch would often be mispredicted
	}
	return seen, total
}

func (f *Fit) setChain(m *sparse.Matrix, labels []string) {
	f.Chain = &Chain{m: m.Absorbing(f.NoData), labels: slices.Clone(labels)}
}

var errNoMoves = errors.New("the data hold no move from one state to the next")

func checkSequences(sequences [][]int32, states int) error {
	for k, s := range sequences {
		for t, state := range s {
			if uint32(state) >= uint32(states) {
				return fmt.Errorf("markov: sequence %d has state %d at step %d, but the states run from 0 to %d", k, state, t, states-1)
			}
		}
	}
	if countMoves(sequences) > math.MaxInt32 {
		return errors.New("markov: the sequences have more than 2³¹ moves; count them, and fit the counts")
	}
	return nil
}

// FitCounts estimates a chain from how often each move was seen. The labels may be nil.
func FitCounts(counts [][]float64, labels []string) (*Fit, error) {
	m, err := pack(counts, labels)
	if err != nil {
		return nil, err
	}
	return newFit(m, labels)
}

// FitSparseCounts is [FitCounts] for compressed rows, as in [NewSparse].
func FitSparseCounts(start []int, to []int32, counts []float64, labels []string) (*Fit, error) {
	m, err := wrap(start, to, counts, labels)
	if err != nil {
		return nil, err
	}
	return newFit(m.Clone(), labels)
}

func newFit(counts *sparse.Matrix, labels []string) (*Fit, error) {
	totals, err := rowSums(counts, labels)
	if err != nil {
		return nil, err
	}
	f := &Fit{Totals: totals}
	for i, total := range totals {
		if total > 0 {
			counts.DivideRow(i, total)
		} else {
			f.NoData = append(f.NoData, i)
		}
	}
	if len(f.NoData) == len(totals) {
		return nil, errNoMoves
	}
	f.setChain(counts.Tidy(), labels)
	return f, nil
}

// Count returns how often a move was seen.
func (f *Fit) Count(from, to int) float64 {
	count := f.Chain.At(from, to) * f.Totals[from]
	if whole := math.Round(count); math.Abs(count-whole) < 1e-13*count {
		return whole
	}
	return count
}

// Interval returns Wilson's 95% interval for the probability of a move, whether seen or not.
func (f *Fit) Interval(from, to int) (low, high float64) {
	if f.Totals[from] == 0 {
		return 0, 1
	}
	return wilson(f.Chain.At(from, to), f.Totals[from], normalQuantile)
}
