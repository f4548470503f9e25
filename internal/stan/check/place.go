package check

import "github.com/carlo-mc/carlo/internal/stan/syntax"

// inFunction reports whether the code is in a function whose name has one of the suffixes.
func (c *checker) inFunction(suffixes ...string) bool {
	return c.function != nil && hasSuffix(c.function.Name, suffixes...)
}

func (c *checker) mayIncrement(at syntax.Pos, what string) {
	if c.block != model && !c.inFunction("_lp") {
		panic(at.Errorf("%s belongs in the model block, or in a function whose name ends in _lp", what))
	}
}

func (c *checker) mayAdjust(at syntax.Pos, what string) {
	if c.block != transformedParameters && !c.inFunction("_jacobian") {
		panic(at.Errorf("%s belongs in transformed parameters, or in a function whose name ends in _jacobian", what))
	}
	if c.function != nil {
		c.function.adjusts = true
	}
}

// mayCall checks that a function may be called here. The user's overload is f, if it is theirs.
func (c *checker) mayCall(at syntax.Pos, name string, f *function) {
	switch {
	case hasSuffix(name, "_rng"):
		if c.block != transformedData && c.block != generatedQuantities && !c.inFunction("_rng") {
			panic(at.Errorf("%s belongs in transformed data, in generated quantities, or in a function whose name ends in _rng", name))
		}
	case name == "target" || hasSuffix(name, "_lp"):
		if c.block != transformedParameters {
			c.mayIncrement(at, name+"()")
		}
	case hasSuffix(name, "_lupdf", "_lupmf"):
		if c.block != model && !c.inFunction("_lpdf", "_lpmf", "_lp") {
			panic(at.Errorf("%s drops constants, so it belongs in the model block or in a log density", name).WithHint("call " + Normalised(name)))
		}
	case hasSuffix(name, "_jacobian") && (f == nil || f.adjusts): // older programs use the suffix freely
		c.mayAdjust(at, name)
	}
}
