package vspecial

// maxShapes is the most shapes that a function has.
const maxShapes = 2

// A dual is a value with its derivative by each shape. Derivatives that are the number 0 cost nothing.
type dual struct {
	value
	by [maxShapes]value
}

func constant(x value) dual { return dual{value: x} }

func (d dual) shift(c value) dual { return dual{d.Add(c), d.by} }

func (d dual) plus(e dual) dual {
	return dual{d.Add(e.value), [...]value{d.by[0].Add(e.by[0]), d.by[1].Add(e.by[1])}}
}

func (d dual) times(e dual) dual { return d.timesPlus(e, dual{}) }

// timesPlus returns d·e + f.
func (d dual) timesPlus(e, f dual) dual {
	f.value = d.FMA(e.value, f.value)
	for i := range f.by {
		if d.by[i] != zero {
			f.by[i] = d.by[i].FMA(e.value, f.by[i])
		}
		if e.by[i] != zero {
			f.by[i] = e.by[i].FMA(d.value, f.by[i])
		}
	}
	return f
}

func (d dual) negated() dual { return d.times(constant(one.Neg())) }

func (d dual) inverse() dual {
	y := d.Inverse()
	return dual{y, d.times(constant(y.Square().Neg())).by}
}

// size returns the sum of the sizes of the value and its derivatives.
func (d dual) size() value {
	sum := d.Abs()
	for _, slope := range d.by {
		sum = sum.Add(slope.Abs())
	}
	return sum
}
