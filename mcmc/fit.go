package mcmc

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/rng"
)

// The metric of NUTS minimises the Fisher divergence between the whitened target and a standard
// normal (arXiv:2603.18845). Its covariance Σ solves Σ·cov(gradient)·Σ = cov(x). For a normal
// target that is exact from any draws that span the space, however little they have moved.

// maxGrowth bounds a fitted variance by a multiple of the variance seen. Where the log density is
// nearly linear, gradients alone would suggest any width.
const maxGrowth = 400

// A fitter fits metrics to windows. It serves one goroutine.
type fitter struct {
	multiplier
	cost        int // of a gradient
	random      rng.Stream
	x, gradient matrix // kept for their memory
}

func newFitter(j *job) *fitter {
	// Fresh memory is slow, and the windows of a small model all fit in this much.
	room := func() matrix { return newMatrix(j.schedule().minWindow*GroupSize, min(j.Dim, tileColumns)) }
	return &fitter{multiplier: multiplier{}, cost: gradientCost(j.Description), x: room(), gradient: room()}
}

// fisher returns the metric that promises the most for its cost.
func (f *fitter) fisher(w *window, old *metric) *metric {
	if !w.weigh(old.scale()) {
		return old
	}
	scale, complete := fisherScale(w, old.scale())
	size := f.subspaceSize(w)
	if !complete || size < 2 {
		return diagonalMetric(scale)
	}
	x, gradient := w.centred(&f.x, positionsOf, inverses(scale)), w.centred(&f.gradient, gradientsOf, scale)
	var basis matrix
	bulk := 1.0
	if size < w.dim {
		var ok bool
		if basis, ok = f.subspace(x, gradient, size); !ok {
			return diagonalMetric(scale)
		}
		wholeX, wholeGradient := x.squares(), gradient.squares()
		x, gradient = f.times(x, basis), f.times(gradient, basis)
		bulk = math.Sqrt((wholeX - x.squares()) / (wholeGradient - gradient.squares()))
	}
	s, ok := fisherSpectrum(f.cross(x, x).symmetric(), f.cross(gradient, gradient).symmetric())
	if !ok || !(bulk > 0 && finite(bulk)) {
		return diagonalMetric(scale)
	}
	s.shrink(bulk, 0.5*math.Sqrt(float64(size)/float64(w.freedom())))
	floats.Scale(math.Sqrt(bulk), scale)
	switch best := s.bestShape(w.dim, f.cost); {
	case best.Dense:
		return denseMetric(scale, outer(s.vectors, s.values))
	case best.Panels > 0:
		return s.lowRankMetric(f.multiplier, best, scale, basis)
	}
	return diagonalMetric(scale)
}

// fisherScale returns the diagonal fit, and whether every coordinate had the evidence for it.
func fisherScale(w *window, old []float64) (scale []float64, complete bool) {
	scale, complete = w.variances(positionsOf), true
	for i, ofGradient := range w.variances(gradientsOf) {
		ofX := scale[i]
		fitted := math.Sqrt(ofX) / math.Sqrt(ofGradient)
		if !finite(fitted) {
			fitted, complete = ofX, false
		}
		if fitted > maxGrowth*ofX {
			fitted = min(fitted, maxGrowth*(ofX+w.spread(i).between))
		}
		if scale[i] = math.Sqrt(fitted); !(scale[i] > 0 && finite(scale[i])) {
			scale[i], complete = old[i], false
		}
	}
	return scale, complete
}

func inverses(xs []float64) []float64 {
	inverted := make([]float64, len(xs))
	for i, x := range xs {
		inverted[i] = 1 / x
	}
	return inverted
}

func (m matrix) squares() float64 { return floats.Dot(m.values, m.values) }

// subspaceSize returns how many directions to fit: no more than the draws support, nor than can be
// decomposed in a fraction of the time that the window took.
func (f *fitter) subspaceSize(w *window) int {
	const free, costOfCube = 16, 40
	budget := float64(w.evaluations) / GroupSize * float64(f.cost+tickCost(w.dim)) / costOfCube
	affordable := func(k int) bool { return 2*k <= w.freedom() && (k <= free || float64(k*k*k) <= budget) }
	if affordable(w.dim) {
		return w.dim
	}
	size := 0
	for 3*(size+2*panelWidth) <= 2*w.dim && affordable(size+2*panelWidth) {
		size += 2 * panelWidth
	}
	return size
}

// subspace returns a basis for the widest directions, in which the draws vary most, and the
// narrowest, in which the gradients do.
func (f *fitter) subspace(x, gradient matrix, size int) (matrix, bool) {
	const rounds = 2
	both := newMatrix(x.columns, size)
	for half, data := range []matrix{x, gradient} {
		scores := newMatrix(data.rows, size/2)
		for i := range data.rows {
			for j := range scores.row(i) {
				scores.row(i)[j] = f.random.Float64() - 0.5
			}
		}
		basis := f.cross(data, scores)
		for range rounds {
			basis, _ = f.orthonormal(basis) // a failure shows again below
			basis = f.cross(data, f.times(data, basis))
		}
		basis, _ = f.orthonormal(basis)
		for i := range both.rows {
			copy(both.row(i)[half*size/2:], basis.row(i))
		}
	}
	both, _ = f.orthonormal(both)
	return f.orthonormal(both) // a second pass mends what nearly dependent columns left
}

// covariance returns the metric of a random walk: the covariance of the draws, its correlations
// shrunk while the draws are few.
func (f *fitter) covariance(w *window, old *metric) *metric {
	if !w.weigh(old.scale()) {
		return old
	}
	scale := w.variances(positionsOf)
	for i, v := range scale {
		if scale[i] = math.Sqrt(v); !(v > 0 && finite(v)) {
			return old
		}
	}
	if w.dim == 1 || w.dim > maxDenseDim {
		return diagonalMetric(scale)
	}
	x := w.centred(&f.x, positionsOf, inverses(scale))
	values, vectors, ok := eigen(f.cross(x, x).symmetric())
	if !ok {
		return diagonalMetric(scale)
	}
	few := float64(w.dim) / (w.accepted + float64(w.dim)) // a few moves can lie in a plane by chance
	floor := max(1e-14, few*few*few*few)
	for i, v := range values {
		values[i] = max(v, floor)
	}
	spectrum{values, vectors}.shrink(1, 2*math.Sqrt(float64(w.dim)/float64(w.freedom())))
	return denseMetric(scale, outer(vectors, values))
}
