package markov

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/vector"
)

// Visits are counted in so many equal batches, one after another through all paths. The error comes
// from the means of groups of them, and the correlation between batches shows if those are too short.
const (
	batches  = 128
	grouped  = 4
	quantile = 2.0395134464 // of Student's t with 31 degrees of freedom, at 97.5%
)

// often is how many visits, or independent stays, show a state's variance well enough.
const often = 10 * batches / grouped

// A tally keeps what batch means need, in memory that does not grow with the paths.
type tally struct {
	planned, visits, batches int
	counts                   []int // in the batch under way
	states                   []moments
	followed                 []int
	running                  [][]float64
	times                    []int
	mark                     int // the visits at which to record next, within the first batch

	effective   []float64 // for each state, the independent visits that would give the same error
	correlation float64   // between batches, averaged over the visits
}

// moments are sums of a state's frequencies in batches, and in groups of batches. A batch that
// misses the state leaves them alone, since a large chain has more states than a batch has visits.
type moments struct {
	visits, groupSquares          float64
	first, sum, squares, products float64

	batch         int     // the latest that had a visit, from 1
	last, inGroup float64 // the frequency in it, and the visits in its group
}

func newTally(states, planned int, followed []int) *tally {
	return &tally{planned: planned, mark: 10, counts: make([]int, states), states: make([]moments, states), followed: followed}
}

func (t *tally) end(batch int) int { return batch * t.planned / min(batches, t.planned) }

func (t *tally) add(path []int32) {
	for len(path) > 0 {
		stop := t.end(t.batches + 1)
		if t.batches == 0 { // the running frequencies wander most at the start
			stop = min(stop, t.mark)
		}
		part := path[:min(len(path), stop-t.visits)]
		for _, state := range part {
			t.counts[state]++
		}
		if path, t.visits = path[len(part):], t.visits+len(part); t.visits == t.end(t.batches+1) {
			t.endBatch()
		} else if t.visits == stop {
			t.mark += t.mark / 3
			t.record()
		}
	}
}

// record notes the frequencies so far of the states that are followed.
func (t *tally) record() {
	soFar := make([]float64, len(t.followed))
	for k, i := range t.followed {
		soFar[k] = (t.states[i].visits + float64(t.counts[i])) / float64(t.visits)
	}
	t.running, t.times = append(t.running, soFar), append(t.times, t.visits)
}

func (t *tally) endBatch() {
	size := float64(t.visits - t.end(t.batches))
	t.batches++
	for i, count := range t.counts {
		if count == 0 {
			continue
		}
		m, x := &t.states[i], float64(count)/size
		if m.sum += x; t.batches == 1 {
			m.first = x
		} else if m.batch == t.batches-1 {
			m.products += x * m.last
		}
		if groupOf(m.batch) != groupOf(t.batches) {
			t.endGroup(m)
		}
		m.visits, m.inGroup, m.squares = m.visits+float64(count), m.inGroup+float64(count), m.squares+x*x
		m.batch, m.last = t.batches, x
	}
	clear(t.counts)
	t.record()
}

// correlation returns that between each batch's frequency and the next, once all are finished.
func (m *moments) correlation() float64 {
	mean, ends := m.sum/batches, m.first
	if m.batch == batches {
		ends += m.last
	}
	spread := m.squares - m.sum*mean
	if spread <= 1e-12*m.sum*mean {
		return 0
	}
	return (m.products - mean*(2*m.sum-ends) + (batches-1)*mean*mean) / spread
}

func groupOf(batch int) int { return (batch + grouped - 1) / grouped }

func (t *tally) endGroup(m *moments) {
	if last := groupOf(m.batch) * grouped; m.inGroup > 0 {
		m.groupSquares, m.inGroup = m.groupSquares+m.inGroup*m.inGroup/float64(t.end(last)-t.end(last-grouped)), 0
	}
}

// summarise sets the frequencies and their errors from the finished batches.
func (t *tally) summarise(f *Frequencies) {
	n, visits := len(t.states), float64(t.end(t.batches))
	f.Visits, f.States, f.Running, f.Times = int(visits), t.followed, t.running, t.times
	f.P, f.StdError, f.Low, f.High = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	t.effective = slices.Repeat([]float64{1}, n)
	usual := 0.0 // the variance over that of independent visits, averaged over the visits
	for i, m := range t.states {
		p := m.visits / visits
		if f.P[i], f.StdError[i] = p, math.NaN(); t.batches < batches {
			continue
		}
		t.endGroup(&m)
		variance := max(m.groupSquares/visits-p*p, 0) / (batches/grouped - 1)
		f.StdError[i] = math.Sqrt(max(variance, 1/(visits*visits))) // a count is never surer than to one visit
		if 0 < p && p < 1 {
			usual += p * variance * visits / (p * (1 - p))
		}
		if variance*visits*visits > 4 {
			t.correlation += p * m.correlation()
		}
	}
	if t.batches < batches {
		return
	}
	for i, p := range f.P {
		t.effective[i] = p * (1 - p) / (f.StdError[i] * f.StdError[i])
		// A few visits say little of their own clustering, so assume at least the usual amount.
		if limit := visits / max(usual, 1); min(p, 1-p)*visits < often && (t.effective[i] == 0 || t.effective[i] > limit) {
			t.effective[i] = limit
		}
	}
}

// isSeldom reports whether a state's visits are worth only a few independent ones.
func (t *tally) isSeldom(state int) bool {
	return t.states[state].visits/float64(t.visits)*t.effective[state] < often
}

// setIntervals allows half a visit more on each side, without which a state that is expected a
// fifth of a time is covered in only 84% of runs.
func (t *tally) setIntervals(f *Frequencies) {
	s, half := f.Chain.Structure(), 0.5/float64(f.Visits)
	lasting := max(1-vector.Sum(pick(f.P, s.Transient)), half) // transient visits displace the others
	for i, p := range f.P {
		_, f.High[i] = wilson(min((p+half)/lasting, 1), t.effective[i], quantile)
		// Visits that end with the first batch may be due to the start alone.
		if s.Classes[s.ClassOf[i]].Closed && t.states[i].batch > 1 {
			f.Low[i], _ = wilson(p-half, t.effective[i], quantile)
		}
	}
}

// wilson returns the interval for a proportion p of n trials, z standard errors to each side. It
// stays within [0, 1], and has a width even when p is 0 or 1.
func wilson(p, n, z float64) (low, high float64) {
	pull := z * z / n
	reach := pull/2 + math.Sqrt(pull*(p*(1-p)+pull/4))
	return p * p / (p + reach), 1 - (1-p)*(1-p)/(1-p+reach)
}
