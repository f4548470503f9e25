package markov

import (
	"math/bits"

	"github.com/carlo-mc/carlo/rng"
)

// mostShuffled is the most observations that one shuffle may move.
const mostShuffled = 50_000

// margins are the totals of a table's rows, ascending, and of its columns.
type margins struct {
	rows, columns []float64
	urn           []int32 // the column of each observation
	row, left     []float64
}

// shuffledPValue returns how often random tables with these margins reach the statistic. It stops
// once that has happened often enough (Besag and Clifford, 1991).
func shuffledPValue(tables []margins, statistic float64) float64 {
	const most, enough = 1999, 50
	for k := range tables {
		t := &tables[k]
		t.row, t.left = make([]float64, len(t.columns)), make([]float64, len(t.columns))
		for j, total := range t.columns {
			for range int(total) {
				t.urn = append(t.urn, int32(j))
			}
		}
	}
	random, reached := rng.New(1), 0
	for count := 1; count <= most; count++ {
		sum := 0.0
		for k := range tables {
			sum += tables[k].shuffle(random)
		}
		if sum >= statistic*(1-1e-9) {
			if reached++; reached == enough {
				return enough / float64(count)
			}
		}
	}
	return float64(reached+1) / (most + 1)
}

// shuffle returns Pearson's χ² of a random table. The largest row gets what the others leave.
func (t *margins) shuffle(random *rng.Stream) float64 {
	copy(t.left, t.columns)
	urn, last, fit := t.urn, len(t.rows)-1, 0.0
	for _, total := range t.rows[:last] {
		drawn := urn[:int(total)]
		for k := range drawn {
			at, _ := bits.Mul64(random.Uint64(), uint64(len(urn)))
			urn[0], urn[at] = urn[at], urn[0]
			t.row[drawn[k]]++
			urn = urn[1:]
		}
		for _, j := range drawn {
			count := t.row[j]
			fit, t.left[j], t.row[j] = fit+count*count/(total*t.columns[j]), t.left[j]-count, 0
		}
	}
	for j, count := range t.left {
		fit += count * count / (t.rows[last] * t.columns[j])
	}
	return float64(len(t.urn)) * (fit - 1)
}
