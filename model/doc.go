// Package model turns what a user writes down, a Stan program or a formula, into something that
// the methods can call.
//
// A Stan program is compiled once by [Compile] or [CompileFile]. [Program.Bind] joins it to its
// [Data] and gives a [Posterior], which [mcmc.Sample] draws from. Both steps take milliseconds and
// need no toolchain: the program becomes vector code in the running process.
//
// Everything here is safe for concurrent use.
package model
