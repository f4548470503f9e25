package markov

import (
	"math"
	"slices"
)

// Visits are counted in so many equal batches, one after another through all paths. The error comes
// from the means of groups of them, and the correlation between batches shows if those are too short.
const (
	batches  = 128
	grouped  = 4
	quantile = 2.0395134464 // of Student's t with 31 degrees of freedom, at 97.5%
)

// A tally keeps what batch means need, in memory that does not grow with the paths.
type tally struct {
	planned, visits, batches int
	counts                   []int // in the batch under way
	states                   []moments
	followed                 []int
	running                  [][]float64
	times                    []int

	effective   []float64 // for each state, the independent visits that would give the same error
	correlation float64   // between batches, averaged over the visits
}

// moments are sums of a state's frequencies in batches, and in groups of batches.
type moments struct{ visits, last, squares, products, group, groupSquares float64 }

func newTally(states, planned int, followed []int) *tally {
	return &tally{planned: planned, counts: make([]int, states), states: make([]moments, states), followed: followed}
}

func (t *tally) end(batch int) int { return batch * t.planned / min(batches, t.planned) }

func (t *tally) add(path []int32) {
	for len(path) > 0 {
		part := path[:min(len(path), t.end(t.batches+1)-t.visits)]
		for _, state := range part {
			t.counts[state]++
		}
		if path, t.visits = path[len(part):], t.visits+len(part); t.visits == t.end(t.batches+1) {
			t.endBatch()
		}
	}
}

func (t *tally) endBatch() {
	size := float64(t.visits - t.end(t.batches))
	t.batches++
	groupSize := float64(t.visits - t.end(max(t.batches-grouped, 0)))
	for i, count := range t.counts {
		m, x := &t.states[i], float64(count)/size
		m.visits, m.group = m.visits+float64(count), m.group+float64(count)
		m.squares, m.products, m.last = m.squares+x*x, m.products+x*m.last, x
		if t.batches%grouped == 0 {
			m.groupSquares, m.group = m.groupSquares+m.group*m.group/groupSize, 0
		}
	}
	clear(t.counts)
	so := make([]float64, len(t.followed))
	for k, i := range t.followed {
		so[k] = t.states[i].visits / float64(t.visits)
	}
	t.running, t.times = append(t.running, so), append(t.times, t.visits)
}

// summarise sets the frequencies and their errors from the finished batches.
func (t *tally) summarise(f *Frequencies) {
	n, visits, count := len(t.states), float64(t.end(t.batches)), float64(t.batches)
	f.Visits, f.States, f.Running, f.Times = int(visits), t.followed, t.running, t.times
	f.P, f.StdError, f.Low, f.High = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	t.effective = slices.Repeat([]float64{1}, n)
	const often = 10 * batches / grouped
	usual := 0.0 // the variance over that of independent visits, averaged over the visits
	for i, m := range t.states {
		p := m.visits / visits
		if f.P[i], f.StdError[i] = p, math.NaN(); t.batches < batches {
			continue
		}
		variance := max(m.groupSquares/visits-p*p, 0) / (batches/grouped - 1)
		f.StdError[i] = math.Sqrt(max(variance, 1/(visits*visits))) // a count is never surer than to one visit
		if 0 < p && p < 1 {
			usual += p * variance * visits / (p * (1 - p))
		}
		if spread := m.squares/count - p*p; spread > 1e-12*p*p && variance*visits*visits > 4 {
			t.correlation += p * (m.products/(count-1) - p*p) / spread
		}
	}
	for i, p := range f.P {
		if t.batches == batches {
			t.effective[i] = p * (1 - p) / (f.StdError[i] * f.StdError[i])
			// A few visits say little of their own clustering, so assume at least the usual amount.
			if limit := visits / max(usual, 1); min(p, 1-p)*visits < often && (t.effective[i] == 0 || t.effective[i] > limit) {
				t.effective[i] = limit
			}
		}
		f.Low[i], f.High[i] = wilson(p, t.effective[i], quantile)
	}
}

// wilson returns the interval for a proportion p of n trials, z standard errors to each side. It
// stays within [0, 1], and has a width even when p is 0 or 1.
func wilson(p, n, z float64) (low, high float64) {
	pull := z * z / n
	reach := pull/2 + math.Sqrt(pull*(p*(1-p)+pull/4))
	return p * p / (p + reach), 1 - (1-p)*(1-p)/(1-p+reach)
}
