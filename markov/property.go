package markov

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/special"
)

// A PropertyTest asks whether the next state depends on the previous one, given the current one.
// Under the Markov property it does not.
type PropertyTest struct {
	Statistic float64 // Pearson's χ², summed over the current states
	Degrees   int     // of freedom
	PValue    float64 // NaN if the data cannot tell
}

// CheckMarkovProperty tests sequences, as for [FitSequences], for the Markov property.
//
// The p-value comes from the χ² distribution scaled to the statistic's exact mean and variance given
// the margins (Haldane, 1940; Dawson, 1954). Where counts are too thin for that and not too many, it
// comes from shuffling, with a fixed seed, and is then at least 0.0005.
func CheckMarkovProperty(sequences [][]int32, states int) (PropertyTest, error) {
	if err := checkStates(states, nil); err != nil {
		return PropertyTest{}, err
	}
	if err := checkSequences(sequences, states); err != nil {
		return PropertyTest{}, err
	}
	t := contingency{before: make([]float64, states), after: make([]float64, states), PropertyTest: PropertyTest{PValue: math.NaN()}}
	if states <= 100 {
		t.addDense(sequences, states)
	} else {
		t.addSparse(sequences, states)
	}
	switch scale := t.variance / t.mean; {
	case !(scale > 1e-9):
	case t.thin && t.work <= mostShuffled:
		t.PValue = shuffledPValue(t.tables, t.Statistic)
	default:
		t.PValue = special.Gamma(t.mean/scale, max(t.Statistic, 0)/scale).Probability(special.Upper)
	}
	return t.PropertyTest, nil
}

// A contingency sums the tests of the tables of previous against next state.
type contingency struct {
	PropertyTest
	mean, variance float64
	before, after  []float64 // the margins of one table
	cells          []cell

	tables []margins
	thin   bool    // some cell is expected to hold less than 2
	work   float64 // of one shuffle of all tables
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
	var rows, columns []float64
	for _, c := range t.cells {
		if t.before[c.before] > 0 {
			rows, t.before[c.before] = append(rows, t.before[c.before]), 0
		}
		if t.after[c.after] > 0 {
			columns, t.after[c.after] = append(columns, t.after[c.after]), 0
		}
	}
	if t.cells = t.cells[:0]; total < 4 || len(rows) < 2 || len(columns) < 2 {
		return
	}
	slices.Sort(rows)
	degrees := (len(rows) - 1) * (len(columns) - 1)
	t.Statistic, t.Degrees, t.mean = t.Statistic+total*(fit-1), t.Degrees+degrees, t.mean+float64(degrees)*total/(total-1)
	rowSpread, rowSkew := haldaneTerms(rows, total)
	columnSpread, columnSkew := haldaneTerms(columns, total)
	t.variance += 2*total/(total-3)*(rowSpread-rowSkew)*(columnSpread-columnSkew) + total*total/(total-1)*rowSkew*columnSkew
	t.thin, t.work = t.thin || rows[0]*slices.Min(columns) < 2*total, t.work+total-rows[len(rows)-1]+float64(len(columns))
	if t.work <= mostShuffled {
		t.tables = append(t.tables, margins{rows: rows, columns: columns})
	}
}

func haldaneTerms(totals []float64, total float64) (spread, skew float64) {
	count, inverses := float64(len(totals)), 0.0
	for _, x := range totals {
		inverses += 1 / x
	}
	return (count - 1) * (total - count) / (total - 1), (total*inverses - count*count) / (total - 2)
}
