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
	Acceptance number `json:"acceptance"`
	Bound      number `json:"bound"`
	LogBound   number `json:"log_bound"`
	Unreached  number `json:"unreached_mass"`
}

func (r *drawRun) result() *result {
	summary, how := r.Summary(), ""
	j := drawJSON{Method: "exact", Draws: r.Done, Partial: r.Done < r.Draws}
	for _, v := range summary {
		j.Variables = append(j.Variables, drawVariableJSON{
			v.Name, number(v.Mean), number(v.SD), number(v.MCSEMean), number(v.Min), number(v.Q5), number(v.Median), number(v.Q95), number(v.Max),
		})
	}
	if inverse, ok := r.Distribution.(*dist.Inverse); ok {
		j.Method = "invert"
		j.inversionJSON, how = describeInversion(inverse, r.source.searched)
	} else if r.Rejection != nil {
		j.Method = "reject"
		j.rejectionJSON, how = r.describeRejection()
	}
	verdict := r.source.verdict
	verdict.Add(r.Verdict())
	detail := func(w io.Writer) { printDrawn(w, summary, r.Done) }
	if !r.c.stdoutTaken && r.output != nil && !r.c.json {
		r.c.remarkf("Wrote %s to %s.", display.Counted(r.Done, "draw"), display.Harmless(r.c.output))
	}
	return &result{
		verdict: verdict, json: j, certain: true, figures: r.figures(summary), draws: r.FirstDraws,
		detail: detail, print: func(w io.Writer) { fmt.Fprint(w, how) },
	}
}

func describeInversion(d *dist.Inverse, searched [2]float64) (*inversionJSON, string) {
	low, high := d.Support()
	return &inversionJSON{searched[:], numbers{low, high}, number(d.LogMass()), number(d.Accuracy())},
		fmt.Sprintf("Drawn by inversion, which matches the CDF to %.1g. The search found mass from %s to %s.\n",
			d.Accuracy(), display.Significant(low, 3), display.Significant(high, 3))
}

func (r *drawRun) describeRejection() (*rejectionJSON, string) {
	rate, stdError := r.Acceptance()
	bound, logBound := r.Rejection.Bound(), r.Rejection.LogBound()
	text := display.Significant(bound, 6)
	if bound == 0 || math.IsInf(bound, 1) {
		text = "exp(" + display.Significant(logBound, 9) + ")"
	}
	return &rejectionJSON{number(rate), number(bound), number(logBound), number(r.Rejection.Unreached())},
		fmt.Sprintf("Acceptance rate %s, with a bound of %s.\n", display.Rounded(rate, stdError), text)
}
