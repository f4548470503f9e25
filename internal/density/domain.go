package density

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/graph"
)

// A Param is a parameter of a family.
type Param struct {
	Name   string
	Domain Domain
}

// Integer reports whether the parameter takes whole numbers only.
func (p Param) Integer() bool { return p.Domain.whole() }

// Check says why v cannot be this parameter of the named family, or returns nil.
func (p Param) Check(family string, v float64) error {
	if !p.Domain.Holds(v) {
		return fmt.Errorf("%s: %s is %v, but must be %v", family, p.Name, v, p.Domain)
	}
	return nil
}

// A Domain is the set of values that a parameter may take.
type Domain uint8

// The domains.
const (
	Real Domain = iota
	Positive
	// Scale is Positive, for a parameter whose log the log density takes, which is check enough.
	Scale
	NonNegative
	Probability
	OpenProbability
	PositiveProbability
	// LogOdds holds both infinities, and LogRate −∞.
	LogOdds
	LogRate
	Count
	Whole
	Bound
)

// MaxCount is the greatest count: float64 holds every whole number up to it.
const MaxCount = 1 << 53

var domains = [...]struct {
	low, high float64
	text      string
}{
	Real:                {-math.MaxFloat64, math.MaxFloat64, "finite"},
	Positive:            {math.SmallestNonzeroFloat64, math.MaxFloat64, "positive and finite"},
	Scale:               {math.SmallestNonzeroFloat64, math.MaxFloat64, "positive and finite"},
	NonNegative:         {0, math.MaxFloat64, "finite and not negative"},
	Probability:         {0, 1, "between 0 and 1"},
	OpenProbability:     {math.SmallestNonzeroFloat64, 1 - 0x1p-53, "strictly between 0 and 1"},
	PositiveProbability: {math.SmallestNonzeroFloat64, 1, "above 0 and at most 1"},
	LogOdds:             {math.Inf(-1), math.Inf(1), "a number"},
	LogRate:             {math.Inf(-1), math.MaxFloat64, "finite or -inf"},
	Count:               {0, MaxCount, "a whole number from 0 to 2^53"},
	Whole:               {-MaxCount, MaxCount, "a whole number from -2^53 to 2^53"},
	Bound:               {math.Inf(-1), math.Inf(1), "a number"},
}

// String says what a value of the domain is.
func (d Domain) String() string { return domains[d].text }

func (d Domain) whole() bool { return d == Count || d == Whole }

// Holds reports whether x is in the domain.
func (d Domain) Holds(x float64) bool {
	return domains[d].low <= x && x <= domains[d].high && (!d.whole() || x == math.Floor(x))
}

func (d Domain) admits(v value) graph.Cond {
	if x, known := v.Number(); known {
		return graph.Bool(d.Holds(x))
	}
	ok := v.GreaterEq(number(domains[d].low)).And(v.LessEq(number(domains[d].high)))
	if d.whole() {
		return ok.And(v.Floor().Equal(v))
	}
	return ok
}

// A span is a closed interval.
type span struct{ low, high float64 }

var (
	anySize   = span{-math.MaxFloat64, math.MaxFloat64}
	tameSize  = span{1e-100, 1e100}
	tameShape = span{1e-100, 1e20}
	tameLog   = span{-700, 230}
)

func (f *Family) checkTame(p []float64) error {
	for i, s := range f.tame {
		if p[i] < s.low || p[i] > s.high {
			return fmt.Errorf("%s: %s is %v, but must be from %v to %v to stay within double precision", f.Name, f.Params[i].Name, p[i], s.low, s.high)
		}
	}
	return nil
}

// A rule is a condition on several parameters.
type rule struct {
	text  string
	holds func(p params) graph.Cond
	prior *rule // one that is checked first, or nil
}

func (f *Family) obeys(p []value) graph.Cond {
	ok := graph.Bool(true)
	for r := f.rule; r != nil; r = r.prior {
		ok = ok.And(r.holds(pack(p)))
	}
	return ok
}

// checksItself reports whether a log density comes out NaN or −∞ outside the domain, with no check.
func (d Domain) checksItself() bool { return d == Real || d == Scale || d == LogOdds || d == LogRate }

// guard adds NaN to y where the parameters are invalid.
func (f *Family) guard(y value, p []value, logDensity bool) value {
	for i, param := range f.Params {
		if !logDensity || p[i].Graph() == nil || !param.Domain.checksItself() {
			y = y.Add(param.Domain.admits(p[i]).Select(zero, nan))
		}
	}
	return y.Add(f.obeys(p).Select(zero, nan))
}

// CheckParam says why v cannot be parameter i, or returns nil.
func (f *Family) CheckParam(i int, v float64) error { return f.Params[i].Check(f.Name, v) }

// Check says why the parameters are invalid, or returns nil.
func (f *Family) Check(p ...float64) error {
	if len(p) != len(f.Params) {
		return CountError(f.Signature(), len(f.Params), len(p))
	}
	var all params
	for i, v := range p {
		if err := f.CheckParam(i, v); err != nil {
			return err
		}
		all[i] = number(v)
	}
	if broken := f.rule.firstBroken(all); broken != nil {
		return fmt.Errorf("%s: %s", f.Format(slices.Clone(p)...), broken.text)
	}
	return nil
}

func (r *rule) firstBroken(p params) *rule {
	if r == nil {
		return nil
	}
	if broken := r.prior.firstBroken(p); broken != nil || r.holds(p) == graph.Bool(true) {
		return broken
	}
	return r
}

// CountError says that a distribution has the wrong number of parameters.
func CountError(signature string, want, got int) error {
	name, _, _ := strings.Cut(signature, "(")
	noun := "parameters"
	if want == 1 {
		noun = "parameter"
	}
	return fmt.Errorf("%s takes %d %s, as in %s, but has %d", name, want, noun, signature, got)
}

// CheckVariate says why x is outside the support, or returns nil.
func (f *Family) CheckVariate(x float64, p ...float64) error {
	s := f.law(Numbers(p)).support()
	low, high := s.low.Float(), s.high.Float()
	var want string
	switch {
	case math.IsNaN(x):
		want = "a number"
	case f.outside(s, number(x)) != graph.Bool(true):
		return nil
	case math.IsInf(x, 0):
		want = "finite"
	case x > high:
		want = fmt.Sprint("at most ", high)
	case x <= low && s.open:
		want = fmt.Sprint("above ", low)
	case x < low:
		want = fmt.Sprint("at least ", low)
	default:
		want = "a whole number"
	}
	return fmt.Errorf("%s: the variate is %v, but must be %s", f.Name, x, want)
}

// Signature returns the family as it is written, such as "normal(mu, sigma)".
func (f *Family) Signature() string {
	return f.write(func(i int) string { return f.Params[i].Name })
}

// Format returns a member of the family as it is written, such as "normal(0, 1) T[45, ]".
func (f *Family) Format(p ...float64) string {
	return f.write(func(i int) string {
		if outwards := 2*(i-len(p)) + 3; f.Params[i].Domain == Bound && math.IsInf(p[i], outwards) {
			return ""
		}
		return fmt.Sprint(p[i])
	})
}

func (f *Family) write(param func(i int) string) string {
	var own, bounds []string
	for i, p := range f.Params {
		if p.Domain == Bound {
			bounds = append(bounds, param(i))
		} else {
			own = append(own, param(i))
		}
	}
	text := f.Name + "(" + strings.Join(own, ", ") + ")"
	if bounds != nil {
		text += " T[" + strings.Join(bounds, ", ") + "]"
	}
	return text
}

// Numbers returns the numbers as values.
func Numbers(x []float64) []graph.Value {
	values := make([]value, len(x))
	for i := range x {
		values[i] = number(x[i])
	}
	return values
}
