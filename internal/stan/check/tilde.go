package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/internal/stan/library"
	"github.com/carlo-mc/carlo/internal/stan/syntax"
	"github.com/carlo-mc/carlo/internal/stan/value"
)

func (c *checker) tilde(s *syntax.Tilde) {
	c.mayIncrement(s.Pos, "a ~ statement")
	args, origins := c.arguments(append([]syntax.Expr{s.X}, s.Args...))
	s.Origins = origins
	name, ok := c.familyFunction(s, args, "_lpdf", "_lpmf", "_log")
	switch {
	case name == "":
		panic(UnknownFamily(s.Distribution, slices.Collect(maps.Keys(c.functions))))
	case !ok:
		err := c.mismatch(s.FamilyPos, name, args)
		if err.Hint += ", the variate first"; hasSuffix(name, "_lpmf") && !holdsInts(args[0]) {
			err = s.Errorf("%s is a distribution of integers, but this is %s", s.Family, article(args[0]))
		}
		panic(err)
	}
	c.scalar(s.Low, "a bound of truncation")
	c.scalar(s.High, "a bound of truncation")
	if s.High != nil {
		c.truncatable(s, args, "_lcdf", "_cdf_log")
	} else if s.Low != nil {
		c.truncatable(s, args, "_lccdf", "_ccdf_log")
	}
}

// familyFunction returns the first name with one of the suffixes that takes the arguments or,
// failing that, the first that is defined.
func (c *checker) familyFunction(s *syntax.Tilde, args []value.Type, suffixes ...string) (name string, ok bool) {
	for _, suffix := range suffixes {
		if _, _, ok := c.match(s.FamilyPos, s.Family+suffix, args); ok {
			return s.Family + suffix, true
		}
		if name == "" && c.defined(s.Family+suffix) {
			name = s.Family + suffix
		}
	}
	return name, false
}

func (c *checker) truncatable(s *syntax.Tilde, args []value.Type, suffixes ...string) {
	if name, _ := c.familyFunction(s, args, suffixes...); name == "" {
		panic(s.FamilyPos.Errorf("%s cannot be truncated, since there is no %s", s.Family, s.Family+suffixes[0]))
	}
}

// UnknownFamily returns the error for a distribution whose density is neither in the library nor
// among other functions.
func UnknownFamily(d syntax.Distribution, others []string) *syntax.Error {
	for _, suffix := range [...]string{"_lpdf", "_lpmf"} {
		if why, omitted := library.Omitted(d.Family + suffix); omitted {
			return d.FamilyPos.Errorf("%s is not supported", d.Family).WithHint(why)
		}
	}
	var families []string
	for _, name := range append(library.Names(), others...) {
		if hasSuffix(name, "_lpdf", "_lpmf") {
			families = append(families, name[:len(name)-len("_lpdf")])
		}
	}
	err := d.FamilyPos.Errorf("there is no distribution %s", d.Family)
	if stem := d.Family[:max(strings.LastIndexByte(d.Family, '_'), 0)]; slices.Contains(families, stem) && hasSuffix(d.Family, "df", "mf", "_rng", "_log") {
		return err.WithHint("write " + stem + " with no suffix")
	}
	usual := otherName(d.Family)
	if usual == "" && d.Family[0] == 'd' {
		usual = familyInR(d.Family[1:])
	}
	switch usual {
	case "":
		return err.WithHint(syntax.Suggest(d.Family, families))
	case "normal":
		return err.WithHint("did you mean normal? It takes a standard deviation, not a variance or a precision")
	}
	return err.WithHint("did you mean " + usual + "?")
}

// otherName returns Stan's name for a family as textbooks, R or BUGS call it, or "".
func otherName(name string) string {
	return map[string]string{
		"n": "normal", "gaussian": "normal", "norm": "normal", "bern": "bernoulli", "lnorm": "lognormal", "cat": "categorical", "u": "uniform", "unif": "uniform",
		"exp": "exponential", "expon": "exponential", "t": "student_t", "laplace": "double_exponential",
		"chi2": "chi_square", "chisq": "chi_square", "binom": "binomial", "pois": "poisson",
		"negative_binomial": "neg_binomial", "inverse_gamma": "inv_gamma",
		"mvnormal": "multi_normal", "multivariate_normal": "multi_normal",
	}[strings.ToLower(name)]
}
