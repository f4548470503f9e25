package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/model"
)

func init() { suites["estimate"] = estimateSuite }

// An estimateCase is a problem of the estimate package's tests.
type estimateCase struct {
	Name    string   `json:"name"`
	Formula string   `json:"formula"`
	Over    []string `json:"over"`
	Vars    []string `json:"vars"`
}

// estimateSuite times everything from the text of a problem to its result, pilot and compilation
// included. Run it from the root of the repository.
func estimateSuite(b *bench, _ []string) error {
	peers := sync.OnceValues(func() (map[string]float64, error) { return b.figures("estimate_points.py") })
	if err := b.estimatePoints(peers); err != nil {
		return err
	}
	if err := b.estimateGoPoints(peers); err != nil {
		return err
	}
	for _, relError := range []float64{1e-4, 1e-5} {
		if err := b.estimateErrors("integrals", relError, "SciPy qmc_quad", "GSL VEGAS"); err != nil {
			return err
		}
	}
	return b.estimateErrors("rare-events", 1e-2, "OpenTURNS cross-entropy", "OpenTURNS subset")
}

func (c estimateCase) solve(s estimate.Settings, proposal ...string) error {
	if c.Vars == nil {
		region, err := model.NewRegion(c.Over...)
		if err != nil {
			return err
		}
		f, err := model.NewFormula(c.Formula, region.Variables()...)
		if err != nil {
			return err
		}
		_, err = estimate.Integrate(context.Background(), estimate.Formula(f), estimate.Over(region), s)
		return err
	}
	joint, err := model.NewJoint(c.Vars...)
	if err != nil {
		return err
	}
	f, err := model.NewFormula(c.Formula, joint.Variables()...)
	if err != nil {
		return err
	}
	if proposal != nil {
		other, err := joint.With(proposal...)
		if err != nil {
			return err
		}
		s.Proposal = estimate.Joint(other)
	}
	_, err = estimate.Expect(context.Background(), estimate.Formula(f), estimate.Joint(joint), s)
	return err
}

// estimateErrors compares the time to a relative error. A peer that would take long is extrapolated.
func (b *bench) estimateErrors(file string, relError float64, peers ...string) error {
	text, err := os.ReadFile("estimate/testdata/" + file + ".json")
	if err != nil {
		return err
	}
	var cases []estimateCase
	if err := json.Unmarshal(text, &cases); err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c estimateCase) bool { return !b.wants(fmt.Sprint(c.Name, " to ", relError)) })
	spec, err := json.Marshal(cases)
	if err != nil || len(cases) == 0 {
		return err
	}
	figures, err := b.figures("estimate_"+strings.ReplaceAll(file, "-", "_")+".py", string(spec), fmt.Sprint(relError))
	if err != nil {
		return err
	}
	b.costs(fmt.Sprintf("ms for %s to a relative error of %g", strings.ReplaceAll(file, "-", " "), relError), append(peers, "the better")...)
	for _, c := range cases {
		const seeds = 2
		own := seconds(func() {
			for seed := uint64(0); seed < seeds && err == nil; seed++ {
				err = c.solve(estimate.Settings{Seed: seed, RelError: relError})
			}
		})
		if err != nil {
			return err
		}
		row, best := make([]float64, len(peers)), math.Inf(1)
		for i, peer := range peers {
			row[i] = math.NaN()
			if time, ok := figures[c.Name+": "+peer]; ok {
				row[i], best = time*1e3, min(best, time*1e3)
			}
		}
		if math.IsInf(best, 1) {
			best = math.NaN()
		}
		b.row(c.Name, own/seeds*1e3, append(row, best)...)
	}
	return nil
}
