// Package density holds the formulas of the named distributions, as graph builders. They serve
// package dist, typed formulas and Stan programs alike, on numbers and on nodes.
//
// A univariate family is one file, with a type that implements law, and one entry in table.go.
// Multivariate distributions are plain functions.
package density
