package mcmc

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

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
		values[j] = min(values[j], max(1, maxGrowth*seen))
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
	if len(order) == dim && dim <= maxDenseDim {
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
	entries := slices.Concat(scale, make([]float64, 2*form.Panels*panelWidth*form.Dim))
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
