package cli

import (
	"fmt"
	"io"
	"math"

	"github.com/carlo-mc/carlo/dist"
	"github.com/carlo-mc/carlo/internal/cli/display"
)

type drawJSON struct {
	Method    string             `json:"method"`
	Draws     int                `json:"draws"`
	Partial   bool               `json:"partial,omitempty"`
	Variables []drawVariableJSON `json:"variables"`
	*inversionJSON
	*rejectionJSON
}

type drawVariableJSON struct {
	Name     string `json:"name"`
	Mean     number `json:"mean"`
	SD       number `json:"sd"`
	MCSEMean number `json:"mcse_mean"`
	Min      number `json:"min"`
	Q5       number `json:"q5"`
	Median   number `json:"median"`
	Q95      number `json:"q95"`
	Max      number `json:"max"`
}

type inversionJSON struct {
	Searched numbers `json:"searched"`
	Support  numbers `json:"support"`
	LogMass  number  `json:"log_mass"`
	Accuracy number  `json:"accuracy"`
}

type rejectionJSON struct {
	Acceptance number `json:"acceptance_rate"`
	Bound      number `json:"bound"`
	LogBound   number `json:"log_bound"`
	Unreached  number `json:"unreached_mass"`
}

func (r *drawRun) result() *result {
	s := r.source
	j, how := drawJSON{Method: "exact", Draws: r.done, Partial: r.done < r.n, Variables: r.variables()}, ""
	if inverse, ok := s.distribution.(*dist.Inverse); ok {
		low, high := inverse.Support()
		j.Method, j.inversionJSON = "invert", &inversionJSON{s.searched[:], numbers{low, high}, number(inverse.LogMass()), number(inverse.Accuracy())}
		how = fmt.Sprintf("Inverted to %.1g in probability. Searching %s to %s in steps of about 1%% found mass from %s to %s.\n", inverse.Accuracy(),
			display.Significant(s.searched[0], 6), display.Significant(s.searched[1], 6), display.Significant(low, 6), display.Significant(high, 6))
	} else if s.rejection != nil {
		rate, logBound := float64(r.counts.Accepted)/float64(r.counts.Proposed), s.rejection.LogBound()
		j.Method, j.rejectionJSON = "reject", &rejectionJSON{number(rate), number(math.Exp(logBound)), number(logBound), number(s.rejection.Unreached())}
		bound := display.Significant(math.Exp(logBound), 6)
		if math.Abs(logBound) > 700 {
			bound = "exp(" + display.Significant(logBound, 9) + ")"
		}
		how = fmt.Sprintf("Acceptance rate %s, with a bound of %s.\n", display.Rounded(rate, math.Sqrt(rate*(1-rate)/float64(r.counts.Proposed))), bound)
	}
	if j.Partial {
		s.verdict.Notef("The run was stopped after %d of %d draws.", r.done, r.n)
	}
	if r.counts.Overflowed > 0 {
		s.verdict.Fail(fmt.Sprintf("The draws hold %s beyond the range of floating point.", display.Counted(int(r.counts.Overflowed), "value")), "Truncate the distribution, or rescale it.")
	}
	if d, ok := s.distribution.(*dist.Univariate); ok && r.c.json && !(d.Variance() < math.Inf(1)) {
		s.verdict.Notef("The distribution has no finite variance, so rely on the quantiles and not on the mean or sd.")
	}
	detail := func(w io.Writer) { printDrawn(w, j.Variables, r.done) }
	return &result{verdict: s.verdict, json: j, certain: true, figures: r.figures(j.Variables), draws: r.firstDraws, detail: detail, print: func(w io.Writer) {
		if !r.c.stdoutTaken && r.output != nil {
			fmt.Fprintf(w, "Wrote %s to %s.\n", display.Counted(r.done, "draw"), display.Harmless(r.c.output))
		}
		fmt.Fprint(w, how)
	}}
}

func (r *drawRun) variables() []drawVariableJSON {
	variables := make([]drawVariableJSON, len(r.moments))
	for j, m := range r.moments {
		q := r.quantiles[j]
		at := func(p float64) number { return number(q.At(p)) }
		variables[j] = drawVariableJSON{
			r.source.names[j], number(m.Mean), number(m.SD()), number(m.SD() / math.Sqrt(float64(m.Count))),
			at(0), at(0.05), at(0.5), at(0.95), at(1),
		}
	}
	return variables
}
