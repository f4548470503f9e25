package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/report"
)

func sampleCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "sample [MODEL.stan]",
		Short: "Draw from a Stan program, a density or full conditionals by MCMC",
		Long: `Sample runs Markov chains, summarises their draws and says whether to trust them.

By default it runs 16 chains, warms up until they agree, keeps 250 draws of each, and goes
on until every parameter and --expect has an effective sample size of 1,600. It uses NUTS
for a smooth target, and Metropolis–Hastings for a formula with hard bounds or jumps.`,
		Example: `  carlo sample model.stan --data data.json -o draws.csv
  carlo sample --density 'x*exp(-y)*(0 < x < y)' --expect 'x + y'
  carlo sample --log-density '2*log(x) - x' --over x=0:inf --method mh --step 1 --draws 1e4
  carlo sample --conditional 'x ~ normal(0.8*y, 0.6)' --conditional 'y ~ normal(0.8*x, 0.6)'`,
		Args: usage.Arguments(0, 1, "a Stan program"),
	}, withSeed|withThreads|withOutput|withReport|withShards|withCheckpoint)
	target, settings, out := c.targetFlags(), c.samplerFlags(), c.drawsFlags()
	c.long.inputs = target.inputs
	return c.runs(func(ctx context.Context, args []string) (*result, error) {
		s, err := settings()
		if err != nil {
			return nil, err
		}
		if err := out.open(target.inputs(args)...); err != nil {
			return nil, err
		}
		if len(args) > 0 {
			out.run.Model = strings.TrimSuffix(filepath.Base(args[0]), ".stan")
		}
		return c.runChains(ctx, func() (mcmc.Model, error) { return target.load(ctx, args) }, s, out)
	})
}

// samplerFlags adds the flags of the sampler, and returns what reads them once they are parsed.
func (c *command) samplerFlags() func() (mcmc.Settings, error) {
	methods := []string{string(mcmc.NUTS), string(mcmc.Metropolis), string(mcmc.Componentwise), string(mcmc.Gibbs)}
	method := c.choiceFlag("method", methods, "NUTS, Metropolis–Hastings on all components or on each in turn, or Gibbs (default by the target)")
	chains := c.countFlag("chains", "", mcmc.GroupSize, 1, "how many chains to run")
	warmup := c.countFlag("warmup", "", 0, 0, "iterations to drop as warm-up, or burn-in (default until the chains agree)")
	kept := c.countFlag("draws", "n", 0, 1, "draws to keep of each chain (default 250, and more until --ess is reached)")
	thin := c.countFlag("thin", "", 0, 1, "iterations for each kept draw (default 1 with --draws, else by the autocorrelation)")
	ess := c.countFlag("ess", "", 0, 1, "run until this effective sample size (default 1600 without --draws)")
	depth := c.countFlag("max-depth", "", 10, 1, "the most doublings of a NUTS trajectory")
	step := c.Flags().Float64("step", 0, "fix the `SD` of a random walk, or the step of NUTS, and tune nothing")
	acceptance := c.Flags().Float64("acceptance", 0, "the acceptance `RATE` that tuning aims at (default by the method)")
	return func() (mcmc.Settings, error) {
		s := mcmc.Settings{
			Seed: c.seed, Threads: c.threads, Method: mcmc.Method(*method), Chains: *chains, Warmup: *warmup,
			Draws: *kept, Thin: *thin, ESS: *ess, MaxDepth: *depth, Step: *step, Acceptance: *acceptance, KeepWarmup: c.wantsFigures(),
			Progress: c.progress,
		}
		if c.given("warmup") && s.Warmup == 0 {
			s.Warmup = mcmc.NoWarmup
		}
		for name, value := range map[string]float64{"step": s.Step, "acceptance": s.Acceptance} {
			if c.given(name) && value == 0 {
				return s, badInputf("--%s must be more than 0", name)
			}
		}
		return s, nil
	}
}

type sampleJSON struct {
	Method      mcmc.Method `json:"method"`
	Warmup      int         `json:"warmup"`
	Thin        int         `json:"thin"`
	Metric      string      `json:"metric,omitempty"`
	Step        number      `json:"step,omitempty"`
	Evaluations int         `json:"evaluations"`
	Partial     bool        `json:"partial,omitempty"`
	summaryJSON
}

// sampleResult writes the draws, and returns what is shown of them.
func sampleResult(r *mcmc.Result, out *drawsOutput) (*result, error) {
	chosen, err := out.choose(r.Table)
	if err != nil {
		return nil, err
	}
	shown, next := *r.Summary, 0
	shown.Variables = nil
	for _, v := range r.Variables {
		if next < len(chosen.Variables) && chosen.Variables[next].Name == v.Name {
			shown.Variables, next = append(shown.Variables, v), next+1
		}
	}
	out.run.Warmup = r.Warmup
	return &result{
		verdict: r.Verdict,
		json:    sampleJSON{r.Method, r.Warmup, r.Thin, r.Metric, number(r.Step), r.Evaluations, r.Partial, newSummaryJSON(&shown)},
		draws:   func() *draws.Table { return chosen },
		figures: func() report.Figures {
			narrowed := *r
			narrowed.Table, narrowed.Summary = chosen, &shown
			exact, _ := out.c.typedDensity(chosen) // the draws of a density that cannot be normalised are shown alone
			return report.Sample(&narrowed, exact)
		},
		print: func(w io.Writer) {
			printSummary(w, &shown)
			fmt.Fprintln(w, describeMethod(r))
		},
	}, out.write(r.Table)
}

func describeMethod(r *mcmc.Result) string {
	parts := []string{"Method: " + string(r.Method)}
	switch r.Method {
	case mcmc.NUTS:
		parts[0] += fmt.Sprintf(", with a %s metric and step %s", r.Metric, display.Significant(r.Step, 2))
	case mcmc.Metropolis, mcmc.Componentwise:
		parts[0] += " (Metropolis–Hastings)"
	}
	if r.Warmup > 0 {
		parts = append(parts, "warm-up of "+display.Counted(r.Warmup, "iteration"))
	}
	if r.Thin > 1 {
		parts = append(parts, display.Counted(r.Thin, "iteration")+" a draw")
	}
	return strings.Join(parts, "; ")
}
