package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/runfile"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/report"
)

// An estimateInput holds the flags that integrate and expect share.
type estimateInput struct {
	c                   *command
	n                   *int
	method              *string
	relError            float64
	antithetic          bool
	proposals, controls []string
}

func (c *command) estimateFlags() *estimateInput {
	in, flags := &estimateInput{c: c}, c.Flags()
	in.n = c.countFlag("points", "n", 0, 1, "the most evaluations to make (default about a second's worth)")
	in.method = c.choiceFlag("method", []string{"plain", "qmc", "importance", "adaptive", "rare"}, "the method (default chosen from a pilot run)")
	flags.Float64Var(&in.relError, "rel-error", 0, "run until the standard error is this `SHARE` of the estimate (default 1e-4; 0.01 for a rare event)")
	flags.StringArrayVar(&in.proposals, "proposal", nil, "draw a variable from this `DISTRIBUTION`, such as 'z ~ normal(5, 1)', and weight the points")
	flags.BoolVar(&in.antithetic, "antithetic", false, "pair each plain point with its mirror image")
	flags.StringArrayVar(&in.controls, "control", nil, "use a control variate whose answer is known, as `FORMULA=VALUE`")
	return in
}

// settings returns the settings for a problem in the named variables, without any proposal.
func (in *estimateInput) settings(variables []string) (estimate.Settings, error) {
	c := in.c
	s := estimate.Settings{
		Seed: c.seed, Threads: c.threads, Method: estimate.Method(*in.method),
		N: int64(*in.n), RelError: in.relError, Antithetic: in.antithetic, Keep: c.keptPoints(variables),
		Progress: func(done, total int64) { c.progress("estimating", int(done>>10), int(total>>10)) },
	}
	if c.given("rel-error") && !(in.relError > 0 && in.relError < 1) {
		return s, fmt.Errorf("--rel-error is %v, but must be between 0 and 1", in.relError)
	}
	for _, text := range in.controls {
		control, err := parseControl(text, variables)
		if err != nil {
			return s, fmt.Errorf("--control: %w", err)
		}
		s.Controls = append(s.Controls, control)
	}
	return s, nil
}

// keptPoints returns how many points of an estimate its figures need.
func (c *command) keptPoints(variables []string) int {
	if c.wantsFigures() && len(variables) == 2 {
		return 2500
	}
	return 0
}

func parseControl(text string, variables []string) (control estimate.Control, err error) {
	at := strings.LastIndex(text, "=")
	if at < 1 || strings.ContainsRune("<>=!", rune(text[at-1])) {
		return control, fmt.Errorf("%q does not say what the formula gives; write it as 'x^2 = 1/3'", text)
	}
	f, err := model.NewFormula(text[:at], variables...)
	if err != nil {
		return control, err
	}
	known, err := model.NewFormula(text[at+1:])
	if err != nil {
		return control, err
	}
	if len(known.Variables()) > 0 {
		return control, fmt.Errorf("%q must be a number", text[at+1:])
	}
	control.Function = estimate.Formula(f)
	control.Known, err = known.At()
	return control, err
}

// An estimateJob is a problem as the user gave it.
type estimateJob struct {
	name      string // heads the estimate, as "Integral"
	variables []string
	problem   estimate.Problem
	settings  estimate.Settings
}

// estimate runs a job to its end, or until it is interrupted.
func (c *command) estimate(ctx context.Context, job *estimateJob) (*result, error) {
	r, err := resumable[*estimate.State]{
		decode: estimate.DecodeState, merge: estimate.Merge,
		start: func(shard runfile.Shard, saved *estimate.State) (slicedRun[*estimate.State], error) {
			if job.settings.Shard = shard; saved != nil {
				return estimate.Resume(job.problem, job.settings, saved)
			}
			return estimate.NewRun(job.problem, job.settings)
		},
		conclude: func(state *estimate.State) (*result, error) {
			if r := state.Result(); r != nil {
				return estimateResult(job.name, job.variables, r), nil
			}
			return nil, nil
		},
	}.pursue(ctx, c)
	if errors.Is(err, estimate.ErrSettings) || errors.Is(err, estimate.ErrUndefined) {
		return nil, badInput(err)
	}
	return r, err
}

type estimateJSON struct {
	Estimate    number          `json:"estimate"`
	StdError    number          `json:"std_error"`
	Interval    numbers         `json:"interval"`
	Evaluations int64           `json:"evaluations"`
	Pilot       int64           `json:"pilot_evaluations"`
	Method      estimate.Method `json:"method"`
	Reason      string          `json:"reason,omitempty"`
	Partial     bool            `json:"partial,omitempty"`
	Saving      *number         `json:"variance_saved,omitempty"`
	*weightsJSON
	*spreadJSON
}

type weightsJSON struct {
	ESS     number `json:"ess"`
	ParetoK number `json:"pareto_k"`
}

type spreadJSON struct {
	SD     number `json:"sd"`
	Q5     number `json:"q5"`
	Median number `json:"median"`
	Q95    number `json:"q95"`
}

// spreadProbabilities are those of the quantiles in spreadJSON.
var spreadProbabilities = []float64{0.05, 0.5, 0.95}

func estimateResult(name string, variables []string, r *estimate.Result) *result {
	out := estimateJSON{
		Estimate: number(r.Estimate), StdError: number(r.StdError), Interval: numbers{r.Low, r.High},
		Evaluations: r.Evaluations, Pilot: r.PilotEvaluations, Method: r.Method, Reason: r.Reason, Partial: r.Partial,
	}
	if r.VarianceSaved > 0 {
		out.Saving = new(number(r.VarianceSaved))
	}
	if w := r.Weights; w != nil {
		out.weightsJSON = &weightsJSON{number(w.ESS), number(w.ParetoK)}
	}
	if s := r.Spread; s != nil {
		out.spreadJSON = &spreadJSON{number(s.SD), number(s.Quantiles[0]), number(s.Quantiles[1]), number(s.Quantiles[2])}
	}
	return &result{
		verdict: r.Verdict, json: out, print: func(w io.Writer) { printEstimate(w, name, r) },
		figures: func() report.Figures { return report.Estimate(r, variables...) }, estimate: r,
	}
}

func printEstimate(w io.Writer, name string, r *estimate.Result) {
	var rows [][]string
	line := func(label, format string, args ...any) {
		rows = append(rows, []string{label, fmt.Sprintf(format, args...)})
	}
	show := func(x float64) string { return display.Rounded(x, r.StdError) }
	switch {
	case r.NoHits && r.High > 0:
		line(name, "below %s", display.Significant(r.High, 2))
	case r.NoHits:
		line(name, "not found")
	case r.StdError == 0:
		line(name, "%s exactly", show(r.Estimate))
	default:
		line(name, "%s", display.PlusMinus(r.Estimate, r.StdError))
		line("95% interval", "%s to %s", show(r.Low), show(r.High))
	}
	if s := r.Spread; s != nil {
		size := (s.Quantiles[2] - s.Quantiles[0]) / 100
		line("Spread", "sd %s; 5%% %s, median %s, 95%% %s", display.Significant(s.SD, 4), display.Rounded(s.Quantiles[0], size), display.Rounded(s.Quantiles[1], size), display.Rounded(s.Quantiles[2], size))
	}
	if r.Reason == "" {
		line("Method", "%s", r.Method)
	} else {
		line("Method", "%s, since %s", r.Method, r.Reason)
	}
	work := display.Counted(int(r.Evaluations), "evaluation")
	if r.PilotEvaluations > 0 {
		work += fmt.Sprintf(", %.2g%% of them in the pilot", math.Min(99, 100*float64(r.PilotEvaluations)/float64(r.Evaluations)))
	}
	line("Work", "%s", work)
	if r.Weights != nil {
		line("Weights", "effective sample size %s, Pareto k %s", display.Fixed(r.Weights.ESS, 0), display.Fixed(r.Weights.ParetoK, 2))
	}
	if r.VarianceSaved > 0 {
		line("Variance", "plain sampling has %s times as much", display.Significant(r.VarianceSaved, 2))
	}
	display.Table(w, nil, rows)
}
