package library

import (
	"math"

	"github.com/carlo-mc/carlo/internal/linalg"
	"github.com/carlo-mc/carlo/internal/stan/value"
	"github.com/carlo-mc/carlo/internal/vmath"
)

// kernels defines the covariance functions of Gaussian processes. Points at equal distances share
// their nodes, so a regular grid costs one evaluation for each distance.
func kernels(t table) {
	for name, correlation := range map[string]func(r radius) scalar{
		"gp_exp_quad_cov":    func(r radius) scalar { return vmath.Exp(r.squared.Mul(r.inverseScale.Square().Scale(-0.5))) },
		"gp_exponential_cov": func(r radius) scalar { return vmath.Exp(r.times(-1)) },
		"gp_matern32_cov": func(r radius) scalar {
			z := r.times(-math.Sqrt(3))
			return one.Sub(z).Mul(vmath.Exp(z))
		},
		"gp_matern52_cov": func(r radius) scalar {
			z := r.times(-math.Sqrt(5))
			return z.Scale(1.0/3).Shift(-1).FMA(z, one).Mul(vmath.Exp(z))
		},
	} {
		stationary := func(c call, p []value.Value) kernel {
			variance, scales := c.magnitude(p[0]), p[1]
			for _, scale := range scales.Flat() {
				c.positive("the length scale", scale)
			}
			return func(x, y []scalar) scalar { return correlation(c.radius(x, y, scales)).Mul(variance) }
		}
		t.kernel(name, "real[]|vector[]|row_vector[]", "real, real", 2, stationary)
		t.kernel(name, "vector[]|row_vector[]", "real, real[]", 2, stationary)
	}
	t.alias("cov_exp_quad", "gp_exp_quad_cov")
	t.kernel("gp_periodic_cov", "real[]|vector[]", "real, real, real", 3, func(c call, p []value.Value) kernel {
		variance, scale, period := c.magnitude(p[0]), p[1].Scalar, p[2].Scalar
		c.positive("the length scale", scale)
		c.positive("the period", period)
		return func(x, y []scalar) scalar {
			sine := vmath.SinPi(c.radius(x, y, p[2]).times(1))
			return vmath.Exp(sine.Square().Mul(number(-2).Div(scale.Square()))).Mul(variance)
		}
	})
	t.kernel("gp_dot_prod_cov", "real[]|vector[]", "real", 1, func(c call, p []value.Value) kernel {
		c.require(p[0].Scalar.GreaterEq(zero), "the intercept's scale", p[0].Scalar, "0 or more")
		return func(x, y []scalar) scalar { return linalg.Dot(x, y).Add(p[0].Scalar.Square()) }
	})
}

// A kernel returns the covariance of two points.
type kernel func(x, y []scalar) scalar

// kernel defines a function of one or two arrays of points, followed by n parameters.
func (t table) kernel(name, points, params string, n int, build func(c call, p []value.Value) kernel) {
	b := func(c call, a []value.Value) value.Value {
		x, y := a[0], a[len(a)-n-1]
		width := x.Inner.Size
		c.match(x.Len == 0 || y.Len == 0 || y.Inner.Size == width, x, y)
		shape, k := value.MatrixShape(x.Len, y.Len), build(c, a[len(a)-n:])
		at := func(i, j int) scalar { return k(x.Elems[i*width:][:width], y.Elems[j*width:][:width]) }
		if len(a) == n+1 {
			return value.Of(shape, linalg.Symmetric(x.Len, at).Elems)
		}
		return value.Of(shape, linalg.Build(x.Len, y.Len, at).Elems)
	}
	t.def(name, points+", "+params+" -> matrix", b)
	t.def(name, points+", "+points+", "+params+" -> matrix", b)
}

// magnitude returns the square of a kernel's magnitude.
func (c call) magnitude(v value.Value) scalar {
	c.positive("the magnitude", v.Scalar)
	return v.Scalar.Square()
}

// A radius is a distance over a length scale, kept apart so that the distance can be a number.
type radius struct{ squared, inverseScale scalar }

func (c call) radius(x, y []scalar, scales value.Value) radius {
	if scales.IsScalar() {
		return radius{squaredDistance(x, y), scales.Scalar.Inverse()}
	}
	if scales.Len != len(x) {
		c.fail("there are %d length scales for points of %d coordinates", scales.Len, len(x))
	}
	weights := mapped(scales.Elems, func(s scalar) scalar { return s.Square().Inverse() })
	return radius{linalg.Dot(mapped(difference(x, y), scalar.Square), weights), one}
}

func (r radius) times(factor float64) scalar {
	// The select keeps the root's infinite slope at 0 out of the gradient.
	return r.squared.Equal(zero).Select(zero, r.squared.Sqrt()).Mul(r.inverseScale.Scale(factor))
}
