package estimate

import (
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/scalar"
)

// tailSize is how many of the most extreme values a run keeps at each end.
const tailSize = 256

// A tail keeps the largest of the values that it is given, whatever their order.
type tail struct {
	Values []float64 // in no order, and with up to as many again that are to go
	Floor  float64   // no value up to this can be among them
	Size   int
}

func newTail(size int) tail { return tail{Floor: math.Inf(-1), Size: size} }

// fresh returns an empty tail that takes only what could enter t.
func (t *tail) fresh() tail { return tail{Floor: t.Floor, Size: t.Size} }

func (t *tail) add(x float64) {
	if x > t.Floor {
		t.push(x)
	}
}

// addLane adds a lane of the values, times the sign.
func (t *tail) addLane(values []float64, lane int, sign float64) {
	for i, floor := lane, t.Floor; i < len(values); i += lanes {
		if x := sign * values[i]; x > floor {
			t.push(x)
			floor = t.Floor
		}
	}
}

func (t *tail) push(x float64) {
	if t.Values = append(t.Values, x); len(t.Values) == 2*t.Size {
		t.trim()
	}
}

// trim keeps the largest values, by Hoare's selection.
func (t *tail) trim() {
	v, last := t.Values, t.Size-1
	for low, high := 0, len(v)-1; low < high; {
		pivot, i, j := v[last], low, high
		for i <= j {
			for v[i] > pivot {
				i++
			}
			for v[j] < pivot {
				j--
			}
			if i <= j {
				v[i], v[j] = v[j], v[i]
				i, j = i+1, j-1
			}
		}
		if j < last {
			low = i
		}
		if last < i {
			high = j
		}
	}
	t.Values, t.Floor = v[:t.Size], v[last]
}

// extremes are the tails of a column. The lower holds its values negated.
type extremes struct{ Upper, Lower tail }

func newExtremes(size int) extremes { return extremes{newTail(size), newTail(size)} }

func (e *extremes) fresh() extremes { return extremes{e.Upper.fresh(), e.Lower.fresh()} }

func (e *extremes) merge(other extremes) {
	for _, x := range other.Upper.Values {
		e.Upper.add(x)
	}
	for _, x := range other.Lower.Values {
		e.Lower.add(x)
	}
}

func (e extremes) clone() extremes {
	e.Upper.Values, e.Lower.Values = slices.Clone(e.Upper.Values), slices.Clone(e.Lower.Values)
	return e
}

// scan adds the values of a column of the last block, given its tally. The kernel's maxima rule out
// most lanes. Of Sobol points whose tail is plainly light, it adds only the highest of those.
func (w *worker) scan(t tally, column int, e *extremes) {
	const light, few = 4, 8 // standard deviations, and values
	values, sums, m := w.column(column), w.sums[w.columns[column]*sumRows*lanes:], &t.Columns[column]
	look := func(t *tail, sign float64, peaks *[lanes]float64) {
		entering := make([]float64, 0, lanes)
		for _, peak := range peaks {
			if sign*peak > t.Floor {
				entering = append(entering, sign*peak)
			}
		}
		if len(entering) == 0 {
			return
		}
		if slices.Sort(entering); w.sobol && w.points == blockSize && entering[len(entering)-1]-sign*m.Mean <= light*m.SD {
			for _, peak := range entering[max(0, len(entering)-few):] {
				t.add(peak)
			}
			return
		}
		for lane, peak := range peaks {
			if sign*peak > t.Floor {
				t.addLane(values, lane, sign)
			}
		}
	}
	look(&e.Upper, 1, row(sums, rowHigh))
	look(&e.Lower, -1, row(sums, rowLow))
}

func (e *extremes) high() float64 { return slices.Max(e.Upper.Values) }
func (e *extremes) low() float64  { return -slices.Max(e.Lower.Values) }

// largest returns the values from the largest down.
func (t *tail) largest() []float64 {
	sorted := slices.Clone(t.Values)
	slices.Sort(sorted)
	slices.Reverse(sorted)
	return sorted[:min(len(sorted), t.Size)]
}

// of returns those of the largest values that count as the tail of n points, as in Vehtari and others (2024).
func (t *tail) of(n int64) []float64 {
	sorted := t.largest()
	return sorted[:min(len(sorted), 1+int(min(float64(n)/5, 3*math.Sqrt(float64(n)))))]
}

// heavier returns the tail that falls off the more slowly from the mean, and its Hill index.
func (e *extremes) heavier(n int64, mean float64) (values []float64, index float64) {
	upper, lower := e.Upper.of(n), e.Lower.of(n)
	up, down := hill(upper, mean), hill(lower, -mean)
	if down > up {
		return lower, down
	}
	return upper, up
}

// A tailCheck is what the largest values say of the variance.
type tailCheck struct {
	Points int64   // that they are the largest of
	Index  float64 // Hill's, of the heavier tail
	Heavy  bool    // the variance appears infinite
}

func (e *extremes) check(n int64, mean float64) tailCheck {
	tail, index := e.heavier(n, mean)
	// Among few points the tail is much of the sample, and Hill's index is too high for skewed values.
	// Then k must be large too, unless it is too noisy to tell from 1, where the mean is infinite.
	least := endedTail
	if n < blockSize {
		const large, threeErrors = 0.4, 6 // of k at 1, for one value
		least = min(max(1-threeErrors/math.Sqrt(float64(len(tail))), endedTail), large)
	}
	return tailCheck{n, index, index > heavyTail && paretoK(tail) > least}
}

// farthest returns the greatest distance of a value from the mean.
func (e *extremes) farthest(mean float64) float64 { return max(e.high()-mean, mean-e.low()) }

// doubtful reports whether the tail looks heavy, or has far values and too few points to tell.
func (e *extremes) doubtful(n int64, y *moments) bool {
	return n < blockSize && e.farthest(y.Mean) > 3*y.SD || e.check(n, y.Mean).Heavy
}

// hill returns Hill's estimate of the index k of a tail that falls as x^(−1/k). The variance is
// infinite from k = 1/2, and the mean from 1. It is 0 if the tail is lost in rounding.
func hill(tail []float64, centre float64) float64 {
	last := len(tail) - 1
	if last < 1 || !(tail[last]-centre > 1e-12*math.Abs(centre)) {
		return 0
	}
	sum := 0.0
	for _, x := range tail[:last] {
		sum += scalar.Log((x - centre) / (tail[last] - centre))
	}
	return sum / float64(last)
}

// paretoK fits the same index to the excesses over the last value (Zhang and Stephens, 2009). It is
// noisier than Hill's, but is negative for a tail that ends, and −∞ if there is no tail to fit.
func paretoK(tail []float64) float64 {
	const fewest, grid = 5, 41 // with 40, tied values put a θ at exactly 0
	var excess []float64
	for _, x := range tail {
		if last := tail[len(tail)-1]; x > last {
			excess = append(excess, (x-last)/(tail[0]-last))
		}
	}
	if len(excess) < fewest {
		return math.Inf(-1)
	}
	n, quartile := float64(len(excess)), excess[len(excess)*3/4]
	shape := func(theta float64) (k float64) {
		for _, x := range excess {
			k += scalar.Log1p(-theta * x)
		}
		return k / n
	}
	var thetas, logLikelihoods [grid]float64
	for j := range thetas {
		thetas[j] = 1 + (1-math.Sqrt(grid/(float64(j)+0.5)))/(3*quartile)
		k := shape(thetas[j])
		logLikelihoods[j] = n * (scalar.Log(-thetas[j]/k) - k - 1)
	}
	best, theta, total := slices.Max(logLikelihoods[:]), 0.0, 0.0
	for j, l := range logLikelihoods {
		theta, total = theta+thetas[j]*scalar.Exp(l-best), total+scalar.Exp(l-best)
	}
	return shape(theta / total)
}
