package markov

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/special"
)

// A MemoryTest asks whether the next state depends on the previous one, given the current one.
// Under the Markov property it does not.
type MemoryTest struct {
	Statistic float64 // Pearson's χ², summed over the current states
	Degrees   int     // of freedom
	PValue    float64 // NaN if the data cannot tell
}

// TestMemory tests sequences, as for [FitSequences], for the Markov property.
//
// The p-value comes from the χ² distribution scaled to the statistic's exact mean and variance given
// the margins (Haldane, 1940; Dawson, 1954), so that rare moves raise no false alarm.
func TestMemory(sequences [][]int32, states int) (MemoryTest, error) {
	if err := checkStates(states, nil); err != nil {
		return MemoryTest{}, err
	}
	if _, err := checkSequences(sequences, states); err != nil {
		return MemoryTest{}, err
	}
	t := contingency{before: make([]float64, states), after: make([]float64, states), MemoryTest: MemoryTest{PValue: math.NaN()}}
	if states <= 100 {
		t.addDense(sequences, states)
	} else {
		t.addSparse(sequences, states)
	}
	if t.variance > 1e-9*t.mean {
		scale := t.variance / t.mean
		t.PValue = special.Gamma(t.mean/scale, max(t.Statistic, 0)/scale).Probability(special.Upper)
	}
	return t.MemoryTest, nil
}

// A contingency sums the tests of the tables of previous against next state.
type contingency struct {
	MemoryTest
	mean, variance float64
	before, after  []float64 // the margins of one table
	cells          []cell
}

type cell struct {
	before, after int
	count         float64
}

func (t *contingency) addDense(sequences [][]int32, n int) {
	counts := make([]uint32, n*n*n)
	for _, s := range sequences {
		for k := 2; k < len(s); k++ {
			counts[(int(s[k-1])*n+int(s[k-2]))*n+int(s[k])]++
		}
	}
	for table := range slices.Chunk(counts, n*n) {
		for at, count := range table {
			if count > 0 {
				t.cells = append(t.cells, cell{at / n, at % n, float64(count)})
			}
		}
		t.endTable()
	}
}

func (t *contingency) addSparse(sequences [][]int32, n int) {
	tables := make([][]uint64, n)
	for _, s := range sequences {
		for k := 2; k < len(s); k++ {
			tables[s[k-1]] = append(tables[s[k-1]], uint64(s[k-2])<<32|uint64(s[k]))
		}
	}
	for _, pairs := range tables {
		slices.Sort(pairs)
		for k, pair := range pairs {
			if k == 0 || pair != pairs[k-1] {
				t.cells = append(t.cells, cell{before: int(pair >> 32), after: int(uint32(pair))})
			}
			t.cells[len(t.cells)-1].count++
		}
		t.endTable()
	}
}

func (t *contingency) endTable() {
	var total, fit float64
	for _, c := range t.cells {
		t.before[c.before], t.after[c.after], total = t.before[c.before]+c.count, t.after[c.after]+c.count, total+c.count
	}
	for _, c := range t.cells {
		fit += c.count * c.count / (t.before[c.before] * t.after[c.after])
	}
	var rows, columns margin
	for _, c := range t.cells {
		rows.take(&t.before[c.before])
		columns.take(&t.after[c.after])
	}
	if t.cells = t.cells[:0]; total < 4 || rows.count < 2 || columns.count < 2 {
		return
	}
	degrees := (rows.count - 1) * (columns.count - 1)
	t.Statistic, t.Degrees, t.mean = t.Statistic+total*(fit-1), t.Degrees+int(degrees), t.mean+degrees*total/(total-1)
	rowSpread, rowSkew := rows.terms(total)
	columnSpread, columnSkew := columns.terms(total)
	t.variance += 2*total/(total-3)*(rowSpread-rowSkew)*(columnSpread-columnSkew) + total*total/(total-1)*rowSkew*columnSkew
}

// A margin sums up the totals along one side of a table.
type margin struct{ count, inverses float64 }

// take includes a total once, and clears it.
func (m *margin) take(total *float64) {
	if *total > 0 {
		m.count, m.inverses, *total = m.count+1, m.inverses + 1 / *total, 0
	}
}

func (m margin) terms(total float64) (spread, skew float64) {
	return (m.count - 1) * (total - m.count) / (total - 1), (total*m.inverses - m.count*m.count) / (total - 2)
}
