// Package markov analyses, simulates and fits finite Markov chains in discrete time.
//
// Make a [Chain] with [New] or [NewSparse]. [Analyse] then finds its structure, stationary
// distributions, absorption, passage times and speed of mixing, with a verdict; each is also a
// method of the chain. A [Walker] draws paths, and [Simulate] turns visits into a stationary
// distribution with intervals. [FitSequences] and [FitCounts] estimate a chain from data.
//
// States are numbered from 0, and rows sum to 1. No method subtracts one probability from another,
// so small results are as accurate, relatively, as large ones, down to 1e-280.
//
// Large jobs use up to GOMAXPROCS threads, which change no bit of a result.
package markov
