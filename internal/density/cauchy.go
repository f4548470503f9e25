package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type cauchy struct{ placement }

func (c cauchy) logDensity(x value) value {
	return c.logScale(logPi).Neg().Sub(log1pSquare(c.standardise(x), one))
}

func (c cauchy) tail(x value, upper bool) value {
	return vmath.Atan2(one, mirror(c.standardise(x), !upper)).Div(number(math.Pi))
}

func (c cauchy) logTail(x value, upper bool) value {
	return symmetricLogCDF(mirror(c.standardise(x), upper), func(a value) value {
		return vmath.Log(vmath.Atan2(one, a)).Shift(-logPi)
	})
}

func (c cauchy) quantile(u Chance) value {
	small := u.smaller().p()
	z := vmath.CosPi(small).Div(vmath.SinPi(small))
	return c.place(u.low().Select(z.Neg(), z))
}

func (cauchy) moments() (mean, variance value) { return nan, nan }

func (c cauchy) draw(d Drawer) value {
	sin, cos := vmath.SinCosTurn(d.Uniform().Scale(0.5))
	return c.place(cos.Div(sin))
}
