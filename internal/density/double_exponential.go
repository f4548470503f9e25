package density

import "math"

type doubleExponential struct{ placement }

func (e doubleExponential) logDensity(x value) value {
	return e.logScale(math.Ln2).Neg().Sub(e.standardise(x).Abs())
}

func (e doubleExponential) logTail(x value, upper bool) value {
	return symmetricLogCDF(mirror(e.standardise(x), upper), func(a value) value { return number(-math.Ln2).Sub(a) })
}

func (e doubleExponential) quantile(c Chance) value {
	z := c.smaller().logP().Shift(math.Ln2)
	return e.place(c.low().Select(z, z.Neg()))
}

func (e doubleExponential) moments() (mean, variance value) { return e.mu, e.sigma.Square().Scale(2) }
func (e doubleExponential) draw(d Drawer) value             { return e.quantile(drawn(d)) }
