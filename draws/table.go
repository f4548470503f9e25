// Package draws holds the table of draws that samplers fill and that diagnostics, files and
// figures read.
//
// A [Table] has one [Column] for each scalar variable. A column's values are contiguous, chain
// after chain, because everything that reads a table works on one variable at a time.
package draws

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Table holds the draws of chains of equal length. Independent draws are one chain.
type Table struct {
	Chains    int
	Draws     int      // in each chain
	Variables []Column // named as beta[1,2]
	Sampler   []Column // what the sampler did, under names that end in two underscores
}

// A Column is the draws of one scalar.
type Column struct {
	Name   string
	Role   Role
	Values []float64 // draw i of chain c is Values[c*Draws+i]
}

// A Role says whether a variable is bound to move, and so whether a constant one is a fault.
type Role uint8

// The roles of a variable.
const (
	Unknown   Role = iota // read from a file that does not say
	Parameter             // moved by the sampler
	Derived               // computed from parameters, or fixed by a constraint: it may be constant
)

// The sampler columns that Carlo knows, under Stan's names.
const (
	LogDensity = "lp__"
	Acceptance = "accept_stat__"
	StepSize   = "stepsize__"
	TreeDepth  = "treedepth__"
	Leapfrogs  = "n_leapfrog__"
	Divergent  = "divergent__"
	Energy     = "energy__"
)

// New returns a table of zeros with the named variables and sampler columns.
func New(chains, draws int, variables, sampler []string) *Table {
	n := chains * draws
	values := make([]float64, n*(len(variables)+len(sampler)))
	columns := func(names []string) []Column {
		cs := make([]Column, len(names))
		for i, name := range names {
			cs[i], values = Column{Name: name, Values: values[:n:n]}, values[n:]
		}
		return cs
	}
	return &Table{Chains: chains, Draws: draws, Variables: columns(variables), Sampler: columns(sampler)}
}

// Check reports a table that is empty, or that has a column of the wrong length.
func (t *Table) Check() error {
	if t.Chains < 1 || t.Draws < 1 {
		return errors.New("there are no draws")
	}
	for _, c := range t.Columns() {
		if len(c.Values) != t.Chains*t.Draws {
			return fmt.Errorf("%s has %d values, not %d chains of %d draws", c.Name, len(c.Values), t.Chains, t.Draws)
		}
	}
	return nil
}

// Columns returns the variables and then the sampler columns. They share the table's values.
func (t *Table) Columns() []Column {
	return append(t.Variables[:len(t.Variables):len(t.Variables)], t.Sampler...)
}

// Values returns the draws of the named variable or sampler column, or nil if there is none.
func (t *Table) Values(name string) []float64 {
	for _, columns := range [][]Column{t.Sampler, t.Variables} {
		for i := range columns {
			if columns[i].Name == name {
				return columns[i].Values
			}
		}
	}
	return nil
}

// Chain returns the part of a column's values that belongs to chain c, counting from 0.
func (t *Table) Chain(values []float64, c int) []float64 {
	return values[c*t.Draws : (c+1)*t.Draws : (c+1)*t.Draws]
}

// InferRoles settles the [Unknown] roles, so that they survive [Table.Select]: variables are taken
// to be constant by construction only if the sampler is seen to move.
func (t *Table) InferRoles() {
	role := Parameter
	if t.Moves() {
		role = Derived
	}
	for i, v := range t.Variables {
		if v.Role == Unknown {
			t.Variables[i].Role = role
		}
	}
}

// Moves reports whether the sampler moved at all: whether a variable varies and, since generated
// quantities vary even so, whether any proposal had a chance of being accepted.
func (t *Table) Moves() bool {
	varies := func(c Column) bool {
		return slices.ContainsFunc(c.Values, func(x float64) bool { return cmp.Compare(x, c.Values[0]) != 0 })
	}
	const noChance = 1e-6
	if accepted := t.Values(Acceptance); t.Values(StepSize) != nil && len(accepted) > 0 && slices.Max(accepted) < noChance {
		return false
	}
	return slices.ContainsFunc(t.Variables, varies)
}
