// Package scalar holds functions of package vmath for one float64 at a time. They are printed from
// the same graphs, so they give the same bits as kernels on every processor, which those of package
// math do not.
package scalar
