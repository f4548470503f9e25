package model

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/mcmc"
)

// Expect returns the posterior with a further variable for each formula, which is written in the
// scalars that the program reports, as in theta[1] > mu. Runs go on until these have their ESS.
func (p *Posterior) Expect(formulas ...string) (mcmc.Target, error) {
	if len(formulas) == 0 {
		return p, nil
	}
	e := &expecting{Posterior: p, description: p.Describe()}
	d := &e.description
	rows := map[string]int{}
	for row, v := range d.Variables {
		rows[v.Name] = row
	}
	for _, c := range d.Copies {
		rows[c.Name] = c.Of
	}
	e.own, d.Variables = len(d.Variables), slices.Clone(d.Variables)
	for _, text := range formulas {
		name := strings.TrimSpace(text)
		if row, reported := rows[name]; reported && d.Variables[row].Role == mcmc.Derived {
			d.Variables[row].Role = mcmc.Expectation
		}
		if slices.Contains(d.Names(), name) {
			continue
		}
		x, err := newExpectation(text, rows)
		if err != nil {
			return nil, err
		}
		e.expectations, d.Variables = append(e.expectations, x), append(d.Variables, mcmc.Variable{Name: name, Role: mcmc.Expectation})
	}
	return e, nil
}

type expecting struct {
	*Posterior
	description  mcmc.Description
	own          int // the program's variables
	expectations []expectation
}

// An expectation is a formula, with the row of the output that each of its variables is in.
type expectation struct {
	formula *Formula
	rows    []int
}

func newExpectation(text string, rows map[string]int) (x expectation, err error) {
	// An entry becomes a name of the same length, so that the columns of errors still hold.
	scalar, flat := regexp.MustCompile(`[\pL][\pL\d_]*(\[[\d, ]+\])?`), strings.NewReplacer("[", "_", "]", "_", ",", "x", " ", "s")
	var names []string
	plain := scalar.ReplaceAllStringFunc(text, func(match string) string {
		row, ok := rows[strings.ReplaceAll(match, " ", "")]
		if !ok && strings.HasSuffix(match, "]") {
			err = fmt.Errorf("in %q, the program reports no %s", text, match)
		}
		if match = flat.Replace(match); ok && !slices.Contains(names, match) {
			names, x.rows = append(names, match), append(x.rows, row)
		}
		return match
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%q holds no scalar that the program reports, such as mu or theta[1]", text)
	}
	if err == nil {
		x.formula, err = NewFormula(plain, names...)
	}
	return x, err
}

func (e *expecting) Describe() mcmc.Description { return e.description }

func (e *expecting) NewOutput(lanes int) mcmc.Output {
	output := e.Posterior.NewOutput(lanes)
	var columns [][]float64
	return func(x []float64, keys []uint64, values []float64) error {
		err := output(x, keys, values[:e.own*lanes])
		if _, complete := errors.AsType[mcmc.DrawErrors](err); err != nil && !complete {
			return err
		}
		for i := range e.expectations {
			columns = columns[:0]
			for _, row := range e.expectations[i].rows {
				columns = append(columns, values[row*lanes:][:lanes])
			}
			if err := e.expectations[i].formula.Eval(values[(e.own+i)*lanes:][:lanes], columns...); err != nil {
				return err
			}
		}
		return err
	}
}
