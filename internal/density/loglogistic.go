package density

import (
	"math"

	"github.com/carlo-mc/carlo/internal/vmath"
)

type loglogistic struct {
	halfLine
	scale, shape value
}

func (l loglogistic) logDensity(x value) value {
	r := logRatio(x, l.scale)
	return logRatio(l.shape, l.scale).Add(weigh(l.shape.Shift(-1), r)).Sub(vmath.Log1pExp(l.shape.Mul(r)).Scale(2))
}

func (l loglogistic) logTail(x value, upper bool) value {
	return logit(mirror(l.shape.Mul(logRatio(x, l.scale)), upper)).logP()
}

func (l loglogistic) quantile(c Chance) value {
	return l.scale.Mul(vmath.Exp(c.logOdds().Mul(l.shape.Inverse())))
}

func (l loglogistic) draw(d Drawer) value { return l.quantile(drawn(d)) }

func (l loglogistic) moments() (mean, variance value) {
	moment := func(order float64) value {
		t := number(order).Div(l.shape)
		return t.Scale(math.Pi).Div(vmath.SinPi(t))
	}
	variance = moment(2).Sub(moment(1).Square()).Mul(l.scale.Square())
	return beyond(l.shape, 1, moment(1).Mul(l.scale)), beyond(l.shape, 2, variance)
}
