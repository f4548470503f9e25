// Package dist provides probability distributions and draws from them.
//
// The named distributions have Stan's names and parameters. A constructor such as [NewGamma], or
// [New] given a name, checks the parameters once and returns a distribution that never changes and
// is safe for concurrent use. Tails, their logs and quantiles stay accurate however far out, and
// so does [Univariate.Truncate].
//
// Randomness is passed in as an [rng.Stream]. For many draws from one distribution take a
// [Sampler], which makes them in vector code. Where the parameters change from draw to draw, call
// [Univariate.DrawWith]. All methods of drawing from named distributions are exact.
//
// A distribution of your own starts as a [Function]: plain Go, or a formula from package model.
// [InvertDensity], [InvertMass] and [InvertCDF] draw from it by inverse-transform sampling, and
// [NewRejection] by accepting and rejecting proposals, in any number of dimensions.
package dist
