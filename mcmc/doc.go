// Package mcmc draws from a distribution by Markov chain Monte Carlo.
//
// [Sample] takes a model and [Settings], and returns the draws with their summary and a verdict.
// The model is a [Func] or [GibbsFuncs] made of plain Go functions, or a formula or Stan program
// from package model. The methods are [NUTS], [Metropolis], [Componentwise] and [Gibbs].
//
// By default 16 chains warm up together until they agree, and then run until every parameter has
// an effective sample size of 1,600. Chains are the lanes of vector code. A seed fixes the draws to
// the bit, whatever the threads, the back end or the interruptions.
//
// Most programs need only those names. [Model], [Target], [Description] and the types that they use
// are for writing a new kind of model, as package model does.
//
// A long job uses a [Run], which advances in slices. Between them its [State] can be stored, to be
// resumed or extended later, and the states of shards can be joined by [Merge].
package mcmc
