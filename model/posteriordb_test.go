package model_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
)

// A checkout is the directory posterior_database of stan-dev/posteriordb.
type checkout string

func openCheckout(t *testing.T) checkout {
	root := os.Getenv("POSTERIORDB")
	if root == "" {
		t.Skip("POSTERIORDB does not name a checkout of stan-dev/posteriordb")
	}
	return checkout(filepath.Join(root, "posterior_database"))
}

// names lists the JSON files of a directory, without their extension.
func (c checkout) names(t *testing.T, dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(string(c), dir, "*.json"))
	if len(paths) == 0 {
		t.Fatalf("%s holds nothing in %s", c, dir)
	}
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(filepath.Base(path), ".json")
	}
	return paths
}

func readJSON[T any](t *testing.T, path ...string) (v T) {
	text, err := os.ReadFile(filepath.Join(path...))
	if err == nil {
		err = json.Unmarshal(text, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func (c checkout) bind(t *testing.T, name string) *model.Posterior {
	info := readJSON[struct {
		Model string `json:"model_name"`
		Data  string `json:"data_name"`
	}](t, string(c), "posteriors", name+".json")
	if info.Data == "mnist" {
		t.Skip("full MNIST is past the limit of size")
	}
	archive := must(zip.OpenReader(filepath.Join(string(c), "data", "data", info.Data+".json.zip")))(t)
	defer archive.Close()
	data := must(model.ParseData(info.Data, must(fs.ReadFile(archive, info.Data+".json"))(t)))(t)
	program := must(model.CompileFile(filepath.Join(string(c), "models", "stan", info.Model+".stan")))(t)
	return must(program.Bind(t.Context(), data, model.Settings{}))(t)
}

type referenceMean struct {
	Mean float64 `json:"mean"`
	MCSE float64 `json:"mcse_mean"`
}

// references returns the means of each reference posterior: from the file that
// POSTERIORDB_REFERENCE names, if it is set, and otherwise from the checkout.
func (c checkout) references(t *testing.T) map[string]map[string]referenceMean {
	all := map[string]map[string]referenceMean{}
	if path := os.Getenv("POSTERIORDB_REFERENCE"); path != "" {
		type posterior struct{ Parameters map[string]referenceMean }
		for name, p := range readJSON[struct{ Posteriors map[string]posterior }](t, path).Posteriors {
			all[name] = p.Parameters
		}
		return all
	}
	const dir = "reference_posteriors/summary_statistics/mean_value/mean_value"
	for _, name := range c.names(t, dir) {
		summary := readJSON[struct {
			Names []string  `json:"names"`
			Means []float64 `json:"mean_value"`
			MCSEs []float64 `json:"mcse_mean"`
		}](t, string(c), dir, name+".json")
		all[name] = map[string]referenceMean{}
		for i, variable := range summary.Names {
			all[name][variable] = referenceMean{summary.Means[i], summary.MCSEs[i]}
		}
	}
	return all
}

func TestPosteriorDBReferenceMeans(t *testing.T) {
	c := openCheckout(t)
	references := c.references(t)
	var seed uint64
	if text := os.Getenv("POSTERIORDB_SEED"); text != "" {
		if err := json.Unmarshal([]byte(text), &seed); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(references)) {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
			defer cancel()
			result := must(mcmc.Sample(ctx, c.bind(t, name), mcmc.Settings{Seed: seed}))(t)
			t.Logf("warm-up %d, %d draws, thin %d, %s metric, %d gradients", result.Warmup, result.Draws, result.Thin, result.Metric, result.Evaluations)
			if !result.Verdict.OK() {
				if name == "eight_schools-eight_schools_centered" {
					t.Skipf("the funnel may end in a failed verdict: %v", result.Verdict.Problems)
				}
				t.Errorf("verdict: %v", result.Verdict.Problems)
			}
			for variable, want := range references[name] {
				got, ok := result.Variable(variable)
				if !ok || !(math.Abs(got.Mean-want.Mean) <= 5*math.Hypot(got.MCSEMean, want.MCSE)) || !(got.MCSEMean < got.SD/10) {
					t.Errorf("%s is %g ± %.2g with sd %.2g; want %g ± %.2g", variable, got.Mean, got.MCSEMean, got.SD, want.Mean, want.MCSE)
				}
			}
		})
	}
}

func TestPosteriorDBLoadsAndTakesSteps(t *testing.T) {
	c := openCheckout(t)
	for _, name := range c.names(t, "posteriors") {
		t.Run(name, func(t *testing.T) {
			began := time.Now()
			posterior := c.bind(t, name)
			posterior.NewGradient(mcmc.GroupSize)
			posterior.NewOutput(mcmc.GroupSize)
			t.Logf("loaded in %v", time.Since(began))
			result := must(mcmc.Sample(t.Context(), posterior, mcmc.Settings{Warmup: 30, Draws: 4, MaxDepth: 2}))(t)
			if problems := result.Verdict.Problems; !(result.Acceptance > 0) || strings.Contains(strings.Join(problems, " "), "generated quantities") {
				t.Errorf("acceptance %g; %v", result.Acceptance, problems)
			}
		})
	}
}
