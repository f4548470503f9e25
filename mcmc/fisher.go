package mcmc

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carlo-mc/carlo/rng"
)

// The metric of NUTS minimises the Fisher divergence between the whitened target and a standard
// normal (arXiv:2603.18845). Its covariance Σ solves Σ·cov(gradient)·Σ = cov(x). For a normal
// target that is exact from any draws that span the space, however little they have moved.

// mostGrowth bounds a fitted variance by a multiple of the variance seen. Where the log density is
// nearly linear, gradients alone would suggest any width.
const mostGrowth = 400

// A fitter fits metrics to windows. It serves one goroutine.
type fitter struct {
	multiplier
	cost        int // of a gradient
	random      rng.Stream
	x, gradient matrix // kept for their memory
}

func newFitter(j *job) *fitter {
	// Fresh memory is slow, and the windows of a small model all fit in this much.
	room := func() matrix { return newMatrix(j.schedule().least*GroupSize, min(j.Dim, tileColumns)) }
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
		if fitted > mostGrowth*ofX {
			fitted = min(fitted, mostGrowth*(ofX+w.spread(i).between))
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

// A spectrum is a covariance by its eigenvalues and eigenvectors.
type spectrum struct {
	values  []float64
	vectors *mat.Dense
}

// fisherSpectrum solves Σ·g·Σ = x. With g = RᵀR, Σ is R⁻¹·√(R·x·Rᵀ)·R⁻ᵀ.
func fisherSpectrum(x, g *mat.SymDense) (spectrum, bool) {
	n := x.SymmetricDim()
	for i := range n {
		const ridge = 1 + 1e-12
		x.SetSym(i, i, x.At(i, i)*ridge)
		g.SetSym(i, i, g.At(i, i)*ridge)
	}
	r, ok := factor(g)
	rootX, okX := factor(x)
	if !ok || !okX {
		return spectrum{}, false
	}
	var product mat.Dense
	var middle mat.SymDense
	product.Mul(r, rootX.T())
	middle.SymOuterK(1, &product)
	values, vectors, ok := eigen(&middle)
	if !ok {
		return spectrum{}, false
	}
	for i, v := range values {
		values[i] = math.Sqrt(max(v, 0))
	}
	blas64.Trsm(blas.Left, blas.NoTrans, 1, r.RawTriangular(), vectors.RawMatrix())
	if values, vectors, ok = eigen(outer(vectors, values)); !ok {
		return spectrum{}, false
	}
	product.Mul(rootX, vectors)
	for j := range values {
		seen := mat.Dot(product.ColView(j), product.ColView(j))
		values[j] = min(values[j], max(1, mostGrowth*seen))
	}
	return spectrum{values, vectors}, values[0] > 0
}

// shrink makes the eigenvalues relative to bulk, and moves their logarithms towards 0 by the noise.
func (s spectrum) shrink(bulk, noise float64) {
	factor := exp(noise)
	for i, v := range s.values {
		s.values[i] = clamp(1, v/bulk/factor, v/bulk*factor)
	}
}

// extremes returns the places of the eigenvalues, those furthest from 1 first.
func (s spectrum) extremes() []int {
	order := make([]int, len(s.values))
	for i := range order {
		order[i] = i
	}
	size := func(i int) float64 { return max(s.values[i], 1/s.values[i]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return order
}

// bestShape minimises the work for an independent draw. The step is set by the narrow directions
// that a metric leaves, and the length of a trajectory by the widest.
func (s spectrum) bestShape(dim, cost int) shape {
	order := s.extremes()
	work := func(candidate shape, rank int) float64 {
		left := order[min(rank, len(order)):]
		widest, stiffness := 1.0, float64(dim-len(left))
		for _, i := range left {
			widest, stiffness = max(widest, s.values[i]), stiffness+1/(s.values[i]*s.values[i])
		}
		return math.Sqrt(widest*math.Sqrt(stiffness)) * float64(cost+tickCost(dim)+candidate.cost())
	}
	const margin = 1.1 // for the error of a richer fit
	best := shape{Dim: dim}
	least := work(best, 0) / margin
	consider := func(candidate shape, rank int) {
		if w := work(candidate, rank); w < least {
			best, least = candidate, w
		}
	}
	if len(order) == dim && dim <= mostDense {
		consider(shape{Dim: dim, Dense: true}, dim)
	}
	for panels := 1; (panels-1)*panelWidth < len(order); panels++ {
		consider(shape{Dim: dim, Panels: panels}, panels*panelWidth)
	}
	return best
}

// denseMetric returns the metric whose covariance is diag(scale)·covariance·diag(scale).
func denseMetric(scale []float64, covariance *mat.SymDense) *metric {
	m := diagonalMetric(scale)
	r, ok := factor(covariance)
	if !ok {
		return m
	}
	m.Shape.Dense, m.Rank = true, len(scale)
	for i, s := range scale {
		for j := range i + 1 {
			m.Entries = append(m.Entries, s*r.At(j, i))
		}
	}
	return m
}

// lowRankMetric returns diag(scale)·(I + U·(√Λ − I)·Uᵀ) for the most extreme eigenvalues Λ. The
// eigenvectors are coordinates in the basis, if there is one.
func (s spectrum) lowRankMetric(m multiplier, form shape, scale []float64, basis matrix) *metric {
	kept := s.extremes()[:min(form.Panels*panelWidth, len(s.values))]
	u := newMatrix(len(s.values), len(kept))
	for i := range u.rows {
		for j, k := range kept {
			u.row(i)[j] = s.vectors.At(i, k)
		}
	}
	if basis.rows > 0 {
		u = m.times(basis, u)
	}
	entries := append(scale, make([]float64, 2*form.Panels*panelWidth*form.Dim)...)
	for j, k := range kept {
		b, c := form.panels(j / panelWidth)
		stretch := math.Sqrt(s.values[k]) - 1
		for i := range form.Dim {
			at := i*panelWidth + j%panelWidth
			entries[b+at], entries[c+at] = scale[i]*stretch*u.row(i)[j], u.row(i)[j]
		}
	}
	return &metric{Shape: form, Entries: entries, Rank: len(kept)}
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
	if w.dim == 1 || w.dim > mostDense {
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
