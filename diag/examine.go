package diag

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A fault is what is wrong with a variable. The gravest comes first.
type fault uint8

const (
	none fault = iota
	notFinite
	constant
	frozen
	wandering // the chains never settle
	modes     // they settle, but apart
	drifting  // they all move one way
	shifted
	spread
	unsettled // they begin far out
	fewEffective
	faults
)

// A finding is a variable's fault, with the chain that shows it best, counting from 0.
type finding struct {
	fault   fault
	chain   int
	opening int // the draws that are far out, if it is unsettled
}

// limits are the thresholds of the verdict. Among many variables some look bad by chance, so the
// limits depend on how many there are.
type limits struct {
	bulk, tail float64 // the least effective sample sizes
	together   float64 // the normal deviate past which the half-chains disagree
	alone      float64 // and past which one chain stands apart
	between    float64 // the share of the variance between half-chains that counts against an ESS
}

const (
	falseAlarms = 0.001 // the chance that any one test fails a table that has converged
	// Differences below these sizes do no harm, however sure they are.
	harmlessRHat  = 1.01
	harmlessShift = 0.3 // of one chain, in standard deviations
	hopelessRHat  = 1.2 // needs no test
)

func newLimits(chains, variables int) limits {
	n := float64(max(1, variables))
	deviate := func(chance float64) float64 { return math.Sqrt2 * math.Erfcinv(2*max(chance, 1e-15)) }
	// An effective sample size of 400 is enough, and its estimate seldom falls as low as this. One
	// or two chains need 100 each, as Vehtari and others advise.
	bulk := max(min(280-50*math.Log10(n), 100*float64(chains)), 100, 8*float64(chains))
	l := limits{
		bulk: bulk, tail: bulk * 2 / 3, between: 1,
		together: deviate(falseAlarms / n), alone: deviate(falseAlarms / n / float64(chains)),
	}
	// For one chain that variance is a single squared difference. Among many variables some are large
	// by chance, and their ESS collapses. So it is scaled to what one variable would show as seldom.
	if chains == 1 {
		l.between = math.Pow(deviate(falseAlarms)/l.together, 2)
	}
	return l
}

// disagrees reports whether the half-chains differ by enough to matter, and by more than their own
// autocorrelation explains. R-hat alone cannot say: it exceeds 1.01 in most converged runs of many
// short chains.
func (s *series) disagrees(l limits) bool {
	_, shift := s.outlier()
	rHat, within := s.rHat(), s.within()
	together, alone := rHat > harmlessRHat, shift*shift > harmlessShift*harmlessShift*within
	if !together && !alone || !(s.between > 0) {
		return false
	}
	if !(within > 0) {
		return true
	}
	n, chains := float64(s.length), float64(s.width/2)
	time, lag := s.correlationTime(func(lag int) float64 { return s.covariance(lag) / s.covariance(0) })
	window := float64(2*lag + 1)
	// Taking out each half-chain's mean hides part of its autocorrelation, and Geyer's rule cuts
	// off more. Real samplers also stick now and then, hence the margin.
	const margin = 1.25
	noise := margin * within * max(1, time/max(0.5, 1-window/n)) / n // the variance of a half-chain's mean
	freedom := max(4, float64(len(s.x))/window)
	trend := s.trend()
	return together && fDeviate(s.between/noise, float64(s.width-1), freedom) > l.together ||
		together && fDeviate(trend*trend/(2*noise/chains), 1, freedom) > l.together ||
		alone && fDeviate(shift*shift/(noise/2*chains/(chains-1)), 1, freedom) > l.alone
}

// trend returns the change of the mean from the first halves to the second.
func (s *series) trend() float64 {
	total := 0.0
	for h := 0; h < s.width; h += 2 {
		total += s.means[h+1] - s.means[h]
	}
	return total / float64(s.width/2)
}

// fDeviate turns an F statistic into a normal deviate of about the same upper tail (Paulson, 1942).
func fDeviate(f, above, below float64) float64 {
	a, b, root := 2/(9*above), 2/(9*below), math.Cbrt(f)
	return ((1-b)*root - (1 - a)) / math.Sqrt(b*root*root+a)
}

// outlier returns the chain whose mean is farthest from that of the others, and how far.
func (s *series) outlier() (chain int, shift float64) {
	total := sum(s.means)
	for c := 0; c < s.width/2 && s.width > 2; c++ {
		own := s.means[2*c] + s.means[2*c+1]
		if d := math.Abs(own/2 - (total-own)/float64(s.width-2)); d > shift {
			chain, shift = c, d
		}
	}
	return chain, shift
}

// examine says how the half-chains disagree, if they do.
func (s *series) examine(l limits) finding {
	const longEnough = 20 // for a large R-hat not to be chance
	if hopeless := s.length >= longEnough && s.rHat() > hopelessRHat; !hopeless && !s.disagrees(l) {
		return finding{}
	}
	// A chain's step is the squared change of its mean from one half to the other.
	chains := s.width / 2
	steps, restlessness := make([]float64, chains), make([]float64, chains)
	for c := range chains {
		step := s.means[2*c+1] - s.means[2*c]
		restlessness[c] = step * step / (s.pooledVariance(c) + math.SmallestNonzeroFloat64)
		steps[c] = step * step
	}
	trend := s.trend()
	chain, _ := s.outlier()
	switch {
	case trend*trend/4 > 0.5*s.between || chains == 1: // one trend makes most of the difference
		return finding{fault: drifting, chain: chain}
	case s.length >= longEnough && median(restlessness) > 0.25: // near 2 for a random walk, and less on ranks
		return finding{fault: wandering, chain: chain}
	case s.hasGap() && s.between > 2*median(steps): // if converged, between is about that median
		return finding{fault: modes, chain: chain}
	}
	return finding{fault: shifted, chain: chain}
}

// hasGap reports whether the lowest chain and the highest hardly overlap. The ratio is 7 for the
// normal scores of two separate modes of equal weight, and more for others.
func (s *series) hasGap() bool {
	low, high := floats.MinIdx(s.means), floats.MaxIdx(s.means)
	distance := s.means[high] - s.means[low]
	return distance*distance > 5.5*(s.pooledVariance(low/2)+s.pooledVariance(high/2))/2
}

// pooledVariance returns the variance of a chain about the means of its halves.
func (s *series) pooledVariance(chain int) float64 {
	total := 0.0
	for i := 2 * chain; i < len(s.x); i += s.width {
		a, b := s.x[i]-s.means[2*chain], s.x[i+1]-s.means[2*chain+1]
		total += a*a + b*b
	}
	return total / float64(2*s.length)
}

// median sorts xs.
func median(xs []float64) float64 {
	slices.Sort(xs)
	return quantile(xs, 0.5)
}
