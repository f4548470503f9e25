// Package estimate computes integrals, expectations and the probabilities of rare events, each with an
// interval and a verdict on whether to trust it.
//
// [Integrate] takes a [Function] and a [Region], and [Expect] a function and [Variables]. Either
// may be written in Go or come from package model, whose formulas run in vector code. With the zero
// [Settings], a pilot run chooses the method.
//
// Whatever is learnt from the pilot is frozen before the estimate begins, so the estimate is
// unbiased. Its points come in blocks that are named by the seed and their number, and are summed in
// a fixed order. A seed therefore fixes the result to the bit, whatever the threads and the
// processor, and a [Run] can be saved, resumed, extended, or split into shards and merged.
package estimate
