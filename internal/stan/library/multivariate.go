package library

import (
	"github.com/carlo-mc/carlo/internal/constraint"
	"github.com/carlo-mc/carlo/internal/density"
	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// A factoring returns the Cholesky factor that an argument is, or has.
type factoring func(c call, argument string, v value.Value) linalg.Matrix

// multivariate defines the densities of real vectors and of matrices.
func multivariate(t table) {
	for suffix, factor := range map[string]factoring{"": call.cholesky, "_cholesky": call.factor} {
		ellipticalDensities(t, suffix, factor)
		matrixDensities(t, suffix, factor)
	}
	t.density("multi_normal_prec", false, "vectors, vectors, matrix", func(c call, a []value.Value) scalar {
		return density.MultiNormalPrecision(c.deviations(a[0], a[1], a[2]), c.cholesky("the precision", a[2]))
	})
	t.density("lkj_corr", false, "matrix, real", func(c call, a []value.Value) scalar {
		for _, x := range c.square(a[0]).Diagonal() {
			c.require(x.Sub(one).Abs().LessEq(tolerance), "a diagonal element of the variate", x, "1")
		}
		return density.LKJ(c.cholesky("the variate", a[0]), c.shape(a[1]))
	})
	t.density("lkj_corr_cholesky", false, "matrix, real", func(c call, a []value.Value) scalar {
		return density.LKJCholesky(c.lower("the variate", a[0]), c.shape(a[1]))
	})
	t.density("lkj_cov", false, "matrix, vector, vector, real", func(c call, a []value.Value) scalar {
		l, sds := c.cholesky("the variate", a[0]), mapped(asMatrix(a[0]).Diagonal(), scalar.Sqrt)
		correlation := linalg.Build(l.Rows, l.Rows, func(i, j int) scalar { return linalg.Scaled(l.At(i, j), sds[i].Inverse()) })
		scales := c.logDensity(density.Lookup("lognormal"), []value.Value{value.VectorOf(sds), a[1], a[2]})
		return density.LKJ(correlation, c.shape(a[3])).Add(scales)
	})
}

func ellipticalDensities(t table, suffix string, factor factoring) {
	const scale = "the scale matrix"
	t.density("multi_normal"+suffix, false, "vectors, vectors, matrix", func(c call, a []value.Value) scalar {
		return density.MultiNormalCholesky(c.deviations(a[0], a[1], a[2]), factor(c, scale, a[2]))
	})
	t.density("multi_student_t"+suffix, false, "vectors, real, vectors, matrix", func(c call, a []value.Value) scalar {
		return density.MultiStudentTCholesky(c.deviations(a[0], a[2], a[3]), c.freedom(a[1], 0), factor(c, scale, a[3]))
	})
	t.density("multi_gp"+suffix, false, "matrix, matrix, vector", func(c call, a []value.Value) scalar {
		y, weights := asMatrix(a[0]), a[2].Elems
		c.match(y.Cols == a[1].Len, a[0], a[1])
		c.match(y.Rows == len(weights), a[0], a[2])
		c.allPositive("a weight", weights)
		scaled := linalg.Build(y.Cols, y.Rows, func(i, k int) scalar { return y.At(k, i).Mul(weights[k].Sqrt()) })
		logWeights := total(mapped(weights, vmath.Log)).Scale(float64(y.Cols) / 2)
		return density.MultiNormalCholesky(scaled, factor(c, scale, a[1])).Add(logWeights)
	})

	t.random("multi_normal"+suffix, "vectors, matrix -> vector in $1", func(c call, a []value.Value) value.Value {
		l := factor(c, scale, a[1])
		return c.aroundEach(a[0], a[1], func(mu []scalar) []scalar { return density.DrawMultiNormal(c.drawer(), mu, l) })
	})
	t.random("multi_student_t"+suffix, "real, vectors, matrix -> vector in $2", func(c call, a []value.Value) value.Value {
		nu, l := c.freedom(a[0], 0), factor(c, scale, a[2])
		return c.aroundEach(a[1], a[2], func(mu []scalar) []scalar { return density.DrawMultiStudentT(c.drawer(), nu, mu, l) })
	})
}

func matrixDensities(t table, suffix string, factor factoring) {
	const scale = "the scale matrix"
	result := func(l linalg.Matrix) value.Value {
		if suffix == "" {
			l = linalg.Gram(l)
		}
		return ofMatrix(l)
	}
	for name, f := range map[string]struct {
		logDensity func(w linalg.Matrix, nu scalar, s linalg.Matrix) scalar
		draw       func(d density.Drawer, nu scalar, s linalg.Matrix) linalg.Matrix
	}{"wishart": {density.Wishart, density.DrawWishart}, "inv_wishart": {density.InvWishart, density.DrawInvWishart}} {
		t.density(name+suffix, false, "matrix, real, matrix", func(c call, a []value.Value) scalar {
			c.match(a[0].SameSizes(a[2].Shape), a[0], a[2])
			w := factor(c, "the variate", a[0])
			sum := f.logDensity(w, c.freedom(a[1], w.Rows-1), factor(c, scale, a[2]))
			if suffix == "" {
				return sum
			}
			return sum.Add(density.CholeskyJacobian(w))
		})
		t.random(name+suffix, "real, matrix -> matrix", func(c call, a []value.Value) value.Value {
			return result(f.draw(c.drawer(), c.freedom(a[0], a[1].Len-1), factor(c, scale, a[1])))
		})
	}
	t.random("lkj_corr"+suffix, "int, real -> matrix", func(c call, a []value.Value) value.Value {
		shape := value.MatrixShape(c.size(a[0]), c.size(a[0]))
		return result(density.DrawLKJ(c.drawer(), shape.Len, c.shape(a[1])))
	})
}

func (c call) drawer() density.Drawer { return density.InLanes(c.Source) }

// factor returns an argument that must be a square Cholesky factor.
func (c call) factor(argument string, v value.Value) linalg.Matrix {
	l := c.square(v)
	c.within(constraint.CholeskyCov{Rows: l.Rows, Cols: l.Cols}, argument, l.Elems, "a Cholesky factor")
	return l
}

func (c call) shape(v value.Value) scalar {
	c.positive("the shape", v.Scalar)
	return v.Scalar
}

// freedom returns the degrees of freedom, which must be above a floor.
func (c call) freedom(v value.Value, floor int) scalar {
	c.require(v.Scalar.Greater(number(floor)), "the number of degrees of freedom", v.Scalar, "above "+value.OfInt(floor).String())
	return v.Scalar
}

func (c call) allPositive(argument string, x []scalar) {
	for _, v := range x {
		c.positive(argument, v)
	}
}

// pairs returns how many pairs two arguments make, each a vector or an array of vectors.
func (c call) pairs(x, y value.Value) int {
	c.match(x.Arrays == 0 || y.Arrays == 0 || x.Len == y.Len, x, y)
	n := vectorCount(x)
	if x.Arrays == 0 {
		n = vectorCount(y)
	}
	c.match(n == 0 || x.Element().Len == y.Element().Len, x, y)
	return n
}

// deviations returns y − mu, with a column for each observation.
func (c call) deviations(y, mu, scale value.Value) linalg.Matrix {
	d := linalg.New(c.pairs(y, mu), scale.Len)
	c.match(d.Rows == 0 || y.Element().Len == scale.Len, y, scale)
	for i := range d.Rows {
		copy(d.Row(i), difference(vectorAt(y, i), vectorAt(mu, i)))
	}
	return d.T()
}

// aroundEach returns a draw for each mean.
func (c call) aroundEach(means, scale value.Value, draw func(mu []scalar) []scalar) value.Value {
	c.match(means.Element().Len == scale.Len, means, scale)
	return eachElement(means, value.VectorShape(scale.Len), func(mu, x value.Value) { copy(x.Elems, draw(mu.Elems)) })
}
