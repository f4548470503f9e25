package examples

import (
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/plot"
)

// All returns the examples, in the order of a textbook.
func All() []Example {
	return slices.Concat(drawExamples(), estimateExamples(), chainExamples(), samplerExamples())
}

// newStep takes the kinds of figure to show, the check, and the words of the command.
func newStep(figures string, check func(o *outcome), words ...string) step {
	return step{words, figures, check}
}

func newExample(name, title string, steps ...step) Example { return Example{name, title, steps} }

func drawExamples() []Example {
	return []Example{
		newExample("uniform", "Uniform(−3, 3), by inverting its CDF", newStep("histogram", func(o *outcome) {
			o.expect("mean", 0, func(x, _ float64) float64 { return x })
			o.expect("variance", 3, func(x, _ float64) float64 { return x * x })
		}, "draw", "--cdf", "(x + 3)/6", "--over", "x=-3:3", "-n", "1e5")),

		newExample("exponential", "Exponential(2), by inverting its CDF with no upper bound", newStep("histogram", func(o *outcome) {
			o.moments(0, 0.5, 0.5)
		}, "draw", "--cdf", "1 - exp(-2*x)", "--over", "x=0:inf", "-n", "1e5")),

		newExample("bernoulli", "Bernoulli(1/2), a fair coin", newStep("histogram", func(o *outcome) {
			o.masses(0.5, 0.5)
		}, "draw", "bernoulli(1/2)", "-n", "1e4")),

		newExample("poisson", "Poisson(2), from its mass function", newStep("histogram", func(o *outcome) {
			o.masses(0.135335, 0.270671, 0.270671, 0.180447, 0.090224, 0.036089)
		}, "draw", "--pmf", "exp(-2)*2^k/tgamma(k + 1)", "--over", "k=0:inf", "-n", "1e4")),

		newExample("rejection", "Normal(0, 1), by rejection from Uniform(−3, 3)", newStep("rejection histogram", func(o *outcome) {
			rate := o.Acceptance
			o.within("least bound", o.Bound, 6/math.Sqrt(2*math.Pi), 1e-5)
			o.near("acceptance rate", rate, rate*math.Sqrt((1-rate)/float64(o.Draws)), 0.41664)
			o.moments(0, 0, 0.98658)
			o.within("mass that the proposal misses", o.Unreached, math.Erfc(3/math.Sqrt2), 1e-3)
		}, "draw", "--density", "exp(-x^2/2)/sqrt(2*pi)", "--proposal", "uniform(-3, 3)", "-n", "1e5")),

		newExample("normal-density", "The density of a normal with sd 2, at 1", newStep("", func(o *outcome) {
			o.within("density", o.Estimate, 0.1760326634, 2e-8)
		}, "expect", "exp(normal_lpdf(x | 0, 2))", "--var", "x ~ discrete_range(1, 1)")),

		newExample("bivariate-normal", "A correlated normal, by transforming independent ones", newStep("pairs surface", checkCovariance,
			"draw", "multi_normal([1, 2], [[9, 3], [3, 4]])", "-n", "1e5")),
	}
}

// checkCovariance is for the normal with means (1, 2), sds (3, 2) and correlation 0.5.
func checkCovariance(o *outcome) {
	o.expect("first mean", 1, func(x, _ float64) float64 { return x })
	o.expect("second mean", 2, func(_, y float64) float64 { return y })
	o.expect("first variance", 9, func(x, _ float64) float64 { return (x - 1) * (x - 1) })
	o.expect("second variance", 4, func(_, y float64) float64 { return (y - 2) * (y - 2) })
	o.expect("covariance", 3, func(x, y float64) float64 { return (x - 1) * (y - 2) })
}

func estimateExamples() []Example {
	const tail = 2.8665157e-7
	plain := []string{"expect", "z > 5", "--var", "z ~ normal(0, 1)", "--method", "plain", "-n", "1e4"}
	missed := func(o *outcome) {
		o.compare("hits", display.Significant(o.Estimate*1e4, 3), "nearly always 0", o.Estimate*1e4 < 2.5)
		o.compare("upper bound", display.Significant(o.Interval[1], 2), "about 3e-4", o.Interval[1] > 2.5e-4 && o.Interval[1] < 1e-3)
		o.is("trusted", o.result.Verdict.OK(), false)
	}
	return []Example{
		newExample("pi", "π, from the points of a square that fall in a circle", newStep("hits", func(o *outcome) {
			o.near("π", o.Estimate, o.StdError, math.Pi)
			o.within("standard error × √n", o.StdError*math.Sqrt(1e5), 1.6422, 0.02)
			o.show(func() (*plot.Figure, error) { return plot.Running(math.Pi, o.result.Estimate) })
		}, "integrate", "x^2 + y^2 < 1", "--over", "x=-1:1", "--over", "y=-1:1", "--method", "plain", "-n", "1e5")),

		newExample("tail-plain", "P(Z > 5), which plain sampling misses", newStep("running", missed, plain...)),

		newExample("tail-importance", "P(Z > 5), by importance sampling", newStep("", missed, plain...), newStep("", func(o *outcome) {
			o.near("P(Z > 5)", o.Estimate, o.StdError, tail)
			o.within("relative error", o.StdError/o.Estimate, 0.0238, 0.1)
			o.within("times less variance than plain", tail/1e4/(o.StdError*o.StdError), 6.1e5, 0.3)
			o.show(func() (*plot.Figure, error) {
				return plot.Running(tail, o.result.Estimate, o.earlier.result.Estimate)
			})
		}, "expect", "z > 5", "--var", "z ~ normal(0, 1)", "--proposal", "z ~ normal(5, 1)", "--method", "importance", "-n", "1e4")),
	}
}

// Chains A to E are examples 19.3 to 19.6 and 19.8 of Li Hang's Statistical Learning Methods. As
// there, their columns sum to 1.
func chainExamples() []Example {
	const a, b, f = "1/2 1/2 1/4; 1/4 0 1/4; 1/4 1/2 1/2", "1 1/3 0; 0 1/3 0; 0 1/3 1", ".2 .4 .4; .3 .1 .6; .7 .2 .1"
	analyze := func(check func(o *outcome), words ...string) step {
		return newStep("diagram stationary approach", check, append([]string{"markov", "analyze"}, words...)...)
	}
	simulate := func(check func(o *outcome), words ...string) step {
		return newStep("stationary running", check, append([]string{"markov", "simulate"}, words...)...)
	}
	period := func(o *outcome, exact int) {
		o.compare("period", fmt.Sprint(o.Period), fmt.Sprint(exact), o.Period == exact)
	}
	return []Example{
		newExample("chain-a", "A reversible chain, solved and then simulated", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{0.4, 0.2, 0.4})
			o.is("irreducible", o.Irreducible, true)
			period(o, 1)
			o.is("reversible", o.Reversible, true)
		}, a), simulate(func(o *outcome) { o.frequencies(0.4, 0.2, 0.4) }, a, "--warmup", "1000", "--steps", "1000")),

		newExample("chain-b", "A chain with two stationary distributions", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{1, 0, 0}, []float64{0, 0, 1})
			o.equal("limit from the uniform start", [][]float64{o.LongRun}, []float64{0.5, 0, 0.5})
		}, b, "--start", "uniform"), simulate(func(o *outcome) {
			o.equal("visits from state 1", [][]float64{o.Frequencies}, []float64{1, 0, 0})
		}, b, "--start", "1", "--steps", "1000")),

		newExample("chain-c", "A reducible chain", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{0, 0, 1})
			o.is("irreducible", o.Irreducible, false)
		}, "0 1/2 0; 1 0 0; 0 1/2 1")),

		newExample("chain-d", "An irreducible chain of period 3", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3})
			o.is("irreducible", o.Irreducible, true)
			period(o, 3)
		}, "0 0 1; 1 0 0; 0 1 0", "--from", "columns")),

		newExample("chain-e", "A chain that is not reversible", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{0.32, 0.28, 0.4})
			o.is("reversible", o.Reversible, false)
		}, "1/4 1/2 1/4; 1/4 0 1/2; 1/2 1/2 1/4")),

		newExample("chain-f", "A stationary distribution from the visits of a long path", analyze(func(o *outcome) {
			o.equal("stationary", o.Stationary, []float64{69.0 / 173, 44.0 / 173, 60.0 / 173})
		}, f), simulate(func(o *outcome) { o.frequencies(69.0/173, 44.0/173, 60.0/173) }, f, "--steps", "1e6")),
	}
}

func samplerExamples() []Example {
	wedge := func(figures string, words ...string) step {
		return newStep(figures, func(o *outcome) {
			o.moments(0, 2, math.Sqrt2)
			o.moments(1, 3, math.Sqrt(3))
			o.moments(2, 5, 3)
		}, append([]string{"sample", "--density", "x*exp(-y)*(0 < x < y)", "--expect", "x + y"}, words...)...)
	}
	return []Example{
		newExample("metropolis", "The density x·exp(−y) on 0 < x < y, by Metropolis–Hastings",
			wedge("heatmap surface", "--method", "mh", "--ess", "5e4")),
		newExample("componentwise", "The same density, one variable at a time",
			wedge("heatmap surface path", "--method", "componentwise", "--ess", "5e4")),
		newExample("metropolis-one-chain", "The same density, with one untuned chain from (5, 8)",
			wedge("heatmap surface path trace", "--method", "mh", "--chains", "1", "--step", "1", "--init", "x=5,y=8", "--warmup", "1000", "--draws", "1e4")),
		newExample("gibbs", "Gibbs sampling of a bivariate normal, with correlation 0.5 and 0.8", gibbsStep(0.5, "sqrt(0.75)"), gibbsStep(0.8, "0.6")),
		newExample("gibbs-shifted", "Gibbs sampling of a normal with means (1, 2) and sds (3, 2)", newStep("pairs", func(o *outcome) {
			checkCovariance(o)
			x := o.describe(func(x, y float64) float64 { return x - 0.75*y })
			y := o.describe(func(x, y float64) float64 { return y - x/3 })
			o.near("sd of x given y", x.SD, x.MCSESD, 3*math.Sqrt(0.75))
			o.near("sd of y given x", y.SD, y.MCSESD, math.Sqrt(3))
			o.show(func() (*plot.Figure, error) {
				return plot.Surface(o.plane(), normalPair(1, 3, 2, 2, 0.5))
			})
		}, "sample", "--conditional", "x ~ normal(1 + 0.75*(y - 2), 3*sqrt(0.75))", "--conditional", "y ~ normal(2 + (x - 1)/3, 2*sqrt(0.75))", "--draws", "5000")),
		stepSizeExample(),
	}
}

// normalPair returns the log density of two normal variables with correlation rho.
func normalPair(xMean, xSD, yMean, ySD, rho float64) plot.LogDensity {
	return plot.Pointwise(func(x, y float64) float64 {
		x, y = (x-xMean)/xSD, (y-yMean)/ySD
		return -(x*x - 2*rho*x*y + y*y) / (2 * (1 - rho*rho))
	})
}

func gibbsStep(rho float64, sd string) step {
	return newStep("path autocorrelation", func(o *outcome) {
		o.moments(2, 0, math.Sqrt(2+2*rho))
		o.lagOne(rho * rho)
		o.within("ESS of x for each draw", o.Variables[0].ESSBulk/float64(o.Chains*o.Draws), (1-rho*rho)/(1+rho*rho), 0.15)
		o.show(func() (*plot.Figure, error) { return plot.HeatMap(o.plane(), normalPair(0, 1, 0, 1, rho)) })
		o.show(func() (*plot.Figure, error) { return plot.Surface(o.plane(), normalPair(0, 1, 0, 1, rho)) })
	}, "sample", "--conditional", fmt.Sprintf("x ~ normal(%g*y, %s)", rho, sd), "--conditional", fmt.Sprintf("y ~ normal(%g*x, %s)", rho, sd),
		"--expect", "x + y", "--draws", "5000")
}

func stepSizeExample() Example {
	walk := func(check func(o *outcome), words ...string) step {
		return newStep("trace acceptance", func(o *outcome) {
			check(o)
			o.show(func() (*plot.Figure, error) { return plot.Autocorrelation(o.draws(), 10) })
		}, append([]string{"sample", "--log-density", "-x^2/2", "--method", "mh", "--chains", "4", "--init", "x=5", "--warmup", "2000", "--draws", "5000"}, words...)...)
	}
	// On a standard normal, steps of sd s are accepted at the rate (2/π)·atan(2/s).
	fixedStep := func(s float64) step {
		return walk(func(o *outcome) {
			rate := diag.Describe(o.draws().Values(draws.Acceptance), o.Chains)
			o.near("acceptance rate", rate.Mean, rate.MCSEMean, 2/math.Pi*math.Atan(2/s))
		}, "--step", fmt.Sprint(s))
	}
	return newExample("step-size", "Metropolis–Hastings with steps too small, too large and tuned", fixedStep(0.2), fixedStep(30), walk(func(o *outcome) {
		ess := func(o *outcome) float64 { return o.Variables[0].ESSBulk }
		small, large := ess(o.earlier.earlier), ess(o.earlier)
		o.compare("acceptance rate", display.Fixed(o.Acceptance, 2), "0.2 to 0.5", o.Acceptance >= 0.2 && o.Acceptance <= 0.5)
		o.compare("ESS", display.Fixed(ess(o), 0), fmt.Sprintf("above %.0f and %.0f", small, large), ess(o) > max(small, large))
	}))
}
