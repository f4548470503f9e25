package diag

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A series is some function of the draws, over half-chains that are interleaved: draw i of half h
// of chain c is x[i*width+2*c+h]. A lag is then one shift of the whole slice, whatever the number
// of chains. The values should be near zero, compared with their spread.
type series struct {
	width, length int       // how many half-chains, and how long
	x             []float64 // zeros follow it, for the lag kernel to read
	means         []float64 // of each half-chain
	between       float64   // the variance of the means
	covariances   []float64 // by lag, as far as they have been needed, averaged over half-chains
	ends          []float64 // of each half-chain: the sum of its first and last len(covariances) values
	lags          lagProducts
}

func (s *series) reshape(width, length int) {
	n := width * length
	s.width, s.length, s.x = width, length, resize(s.x, n+lagsAtOnce*width+lagLanes)
	clear(s.x[n:])
	s.x, s.ends = s.x[:n], resize(s.ends, width)
}

// update must follow each change of x.
func (s *series) update() {
	// Whole rows are added as vectors, several at once if they are short.
	block := s.width * (1 + 127/s.width)
	sums := resize(s.means, block)
	clear(sums)
	for start := 0; start < len(s.x); start += block {
		rows := s.x[start:min(start+block, len(s.x))]
		floats.Add(sums[:len(rows)], rows)
	}
	s.means = sums[:s.width]
	for start := s.width; start < block; start += s.width {
		floats.Add(s.means, sums[start:start+s.width])
	}
	floats.Scale(1/float64(max(1, s.length)), s.means)
	grand := sum(s.means) / float64(s.width)
	s.between = 0
	for _, m := range s.means {
		s.between += (m - grand) * (m - grand) / float64(s.width-1)
	}
	s.covariances = s.covariances[:0]
	clear(s.ends)
}

// covariance returns the autocovariance at a lag, each half-chain about its own mean.
func (s *series) covariance(lag int) float64 {
	for lag >= len(s.covariances) {
		for _, product := range s.lags.from(len(s.covariances), s) {
			t := len(s.covariances)
			if t == s.length {
				break
			}
			// Σ(x[i] − m)(x[i+t] − m) = Σ x[i]·x[i+t] + m·ends − (n + t)·m²
			first, last := s.x[t*s.width:], s.x[(s.length-1-t)*s.width:]
			for h, m := range s.means {
				product += m * (s.ends[h] - float64(s.length+t)*m)
				s.ends[h] += first[h] + last[h]
			}
			s.covariances = append(s.covariances, product/float64(len(s.x)))
		}
	}
	return s.covariances[lag]
}

// within returns the mean variance of a half-chain.
func (s *series) within() float64 {
	return max(0, s.covariance(0)) * float64(s.length) / float64(s.length-1)
}

// rHat returns the potential scale reduction. It is NaN for a constant.
func (s *series) rHat() float64 {
	return math.Sqrt(s.between/s.within() + float64(s.length-1)/float64(s.length))
}

// ess returns the effective sample size. A constant counts as independent draws.
func (s *series) ess() float64 { return s.essCounting(1) }

// essCounting counts only a share of the variance between the half-chains.
func (s *series) essCounting(share float64) float64 {
	if s.length < fewestDraws/2 {
		return math.NaN()
	}
	n, within, variance := float64(len(s.x)), s.within(), s.covariance(0)+share*s.between
	if !(variance > 0) {
		return n
	}
	time, _ := s.correlationTime(func(lag int) float64 { return 1 - (within-s.covariance(lag))/variance })
	return n / max(time, 1/math.Log10(n))
}

// correlationTime sums autocorrelations over all lags by Geyer's initial monotone sequence: in
// pairs, each no greater than the last, until one is negative. It also returns where it stopped.
func (s *series) correlationTime(rho func(lag int) float64) (time float64, lag int) {
	even, pair, least := 1.0, 1+rho(1), math.Inf(1)
	for time = -1; lag+4 < s.length && pair > 0; {
		least = min(least, pair)
		time += 2 * least
		lag += 2
		even = rho(lag)
		pair = even + rho(lag+1)
	}
	if even > 0 || pair >= 0 { // half of the last pair steadies the sum for antithetic chains
		time += even
	}
	return time, lag
}
