package density

import (
	"github.com/carlo-mc/carlo/internal/graph"
	"github.com/carlo-mc/carlo/internal/special"
	"github.com/carlo-mc/carlo/internal/vmath"
	"github.com/carlo-mc/carlo/internal/vspecial"
)

// A Chance is a probability p, kept in the form that it came in, so that p, its complement q and
// their logs are all accurate however close it is to 0 or 1.
type Chance struct {
	form    chanceForm
	flipped bool // the fields describe q
	a, b    value
}

type chanceForm uint8

const (
	plainForm  chanceForm = iota // a is p
	drawnForm                    // a is p, inside (0, 1), and 1 − a is exact
	sharesForm                   // p is a/(a + b)
	logitForm                    // a is log(p/q)
	probitForm                   // p is Φ(a)
	logsForm                     // a and b are log p and log q, of which the smaller is accurate
)

// Plain returns the chance p.
func Plain(p graph.Value) Chance { return Chance{a: p} }

// Drawn returns the chance u, which lies strictly between 0 and 1.
func Drawn(u graph.Value) Chance { return Chance{form: drawnForm, a: u} }

// Probit returns the chance Φ(z).
func Probit(z graph.Value) Chance { return Chance{form: probitForm, a: z} }

func drawn(d Drawer) Chance        { return Drawn(d.Uniform()) }
func shares(a, b value) Chance     { return Chance{form: sharesForm, a: a, b: b} }
func logit(eta value) Chance       { return Chance{form: logitForm, a: eta} }
func logs(logP, logQ value) Chance { return Chance{form: logsForm, a: logP, b: logQ} }

// Complement returns the chance 1 − p.
func (c Chance) Complement() Chance {
	switch c.form {
	case sharesForm, logsForm:
		c.a, c.b = c.b, c.a
	case logitForm, probitForm:
		c.a = c.a.Neg()
	case drawnForm:
		c.a = one.Sub(c.a)
	default:
		c.flipped = !c.flipped
	}
	return c
}

func (c Chance) q() value    { return c.Complement().p() }
func (c Chance) logQ() value { return c.Complement().logP() }

func (c Chance) p() value {
	switch {
	case c.form == sharesForm:
		return c.a.Div(c.a.Add(c.b))
	case c.form == logitForm:
		return vmath.InvLogit(c.a)
	case c.form == probitForm:
		return vmath.Phi(c.a)
	case c.form == logsForm:
		return vmath.Exp(c.logP())
	case c.flipped:
		return one.Sub(c.a)
	}
	return c.a
}

func (c Chance) logP() value {
	switch {
	case c.form == drawnForm:
		return vmath.LogPositive(c.a)
	case c.form == sharesForm:
		return vmath.Log1p(c.b.Div(c.a)).Neg()
	case c.form == logitForm:
		return vmath.Log1pExp(c.a.Neg()).Neg()
	case c.form == probitForm:
		return vmath.LogPhi(c.a)
	case c.form == logsForm:
		return unless(c.low(), c.a, func() value { return vmath.Log1mExp(c.b) })
	case c.flipped:
		return vmath.Log1p(c.a.Neg())
	}
	return vmath.Log(c.a)
}

// low reports whether p < q.
func (c Chance) low() graph.Cond {
	switch c.form {
	case sharesForm, logsForm:
		return c.a.Less(c.b)
	case logitForm, probitForm:
		return c.a.Less(zero)
	}
	return c.p().Less(half)
}

// smaller returns the lesser of p and q.
func (c Chance) smaller() Chance {
	if c.flipped {
		c = c.Complement()
	}
	low, other := c.low(), c.Complement()
	if c.form == plainForm {
		return Plain(low.Select(c.a, other.p()))
	}
	return Chance{form: c.form, a: low.Select(c.a, other.a), b: low.Select(c.b, other.b)}
}

// logOdds returns log(p/q).
func (c Chance) logOdds() value {
	switch c.form {
	case logitForm:
		return c.a
	case sharesForm:
		return logRatio(c.a, c.b)
	case drawnForm:
		return vmath.LogPositive(c.a.Div(c.q()))
	}
	return c.logP().Sub(c.logQ())
}

// probit returns the standard normal quantile of p.
func (c Chance) probit() value {
	switch c.form {
	case probitForm:
		return c.a
	case plainForm, drawnForm:
		return mirror(vmath.InvPhi(c.a), c.flipped)
	}
	z := vmath.InvPhiLog(c.smaller().logP())
	return c.low().Select(z, z.Neg())
}

// logHazard returns log(−log q), the inverse of hazardLogTail.
func (c Chance) logHazard() value {
	if c.form == drawnForm {
		return vmath.LogPositive(c.logQ().Neg())
	}
	logP := c.logP()
	return unless(logP.Less(number(-40)), logP, func() value { return vmath.Log(c.logQ().Neg()) })
}

// betaLogTail returns a log tail of beta(a, b) at p.
func (c Chance) betaLogTail(a, b value, upper bool) value {
	switch {
	case c.form != plainForm:
		return vspecial.LogBetaOfLogit(special.Side(upper), a, b, c.logOdds())
	case c.flipped:
		return vspecial.LogBeta(special.Side(!upper), b, a, c.a)
	}
	return vspecial.LogBeta(special.Side(upper), a, b, c.a)
}
