package markov

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/diag"
)

// Parts is a set of the parts of an analysis. The structure is always found.
type Parts uint

// The parts of an analysis.
const (
	StructurePart  Parts = 1 << iota
	StationaryPart       // with reversibility
	AbsorptionPart
	PassagePart
	GapPart
	MixingPart
)

// Settings say what [Analyse] finds.
type Settings struct {
	// Only lists the parts to find, whatever they cost. If it is 0, all are found but those that
	// would be slow for a chain of this size.
	Only Parts

	Start []float64 // if not nil, a distribution to follow
	Steps int       // if positive, how far to follow it; the start is then state 0 by default
}

// An Analysis is what is known of a chain. A part that was not found is nil or NaN.
type Analysis struct {
	Chain *Chain
	*Structure
	Stationary  []Stationary // for each closed class
	Absorption  *Absorption
	Passage     *Passage
	SpectralGap *Gap
	MixingTime  float64

	Start    []float64
	After    []float64 // the distribution after Settings.Steps
	LongRun  *LongRun  // from Start
	Approach *Approach // from Start, or in a small chain from state 0

	Skipped Parts // left out by default for their cost, though Settings.Only can have them
	Verdict diag.Verdict
}

// Reversible reports whether detailed balance holds in every closed class.
func (a *Analysis) Reversible() bool {
	return a.Stationary != nil && !slices.ContainsFunc(a.Stationary, func(s Stationary) bool { return s.Imbalance != nil })
}

// smallChain is the most states for which all is found by default.
const smallChain = 200

// Analyse finds what the settings ask for, and judges its accuracy.
func Analyse(ctx context.Context, c *Chain, settings Settings) (*Analysis, error) {
	a := &Analysis{Chain: c, Structure: c.Structure(), MixingTime: math.NaN()}
	if settings.Start == nil && settings.Steps > 0 {
		settings.Start = c.From(0)
	}
	parts, err := a.choose(settings)
	step := func(part Parts, find func()) {
		if err == nil && parts&part != 0 {
			find()
		}
	}
	step(StationaryPart, func() { a.Stationary, err = c.Stationary(ctx) })
	step(StationaryPart, func() { err = a.follow(ctx, settings) })
	step(AbsorptionPart, func() { a.Absorption, err = c.Absorption(ctx, a.Skipped&AbsorptionPart == 0) })
	step(PassagePart, func() { a.Passage, err = c.Passage(ctx) })
	step(GapPart, func() { a.SpectralGap, err = c.SpectralGap(ctx) })
	step(MixingPart, func() { a.MixingTime, err = c.MixingTime(ctx) })
	if err != nil {
		return nil, err
	}
	a.judge()
	return a, nil
}

// choose returns the parts to find, and checks the settings before any work is done.
func (a *Analysis) choose(settings Settings) (parts Parts, err error) {
	const cubic = PassagePart | GapPart | MixingPart
	if parts = settings.Only; parts == 0 {
		parts = StationaryPart | AbsorptionPart | cubic
		if n := a.Chain.Len(); a.Irreducible() && n > smallChain {
			if parts &^= cubic; n <= maxEigen {
				a.Skipped = cubic
			} else if n <= maxCubic {
				a.Skipped = cubic &^ GapPart
			}
		}
		if classes := len(a.Closed); classes > 4 && float64(classes)*float64(a.Chain.Moves()) > 2e7 && len(a.Transient) > 0 {
			a.Skipped = AbsorptionPart
		}
	}
	if !a.Irreducible() {
		if settings.Only&cubic != 0 {
			a.Verdict.Notef("Passage times, the spectral gap and the mixing time are given only for irreducible chains.")
		}
		parts &^= cubic
	}
	if len(a.Transient) == 0 {
		parts &^= AbsorptionPart
	}
	if settings.Start != nil {
		parts |= StationaryPart
		a.Start, err = a.Chain.checkStart(settings.Start)
	}
	return parts, err
}

func (a *Analysis) follow(ctx context.Context, settings Settings) error {
	c, start := a.Chain, a.Start
	if start == nil {
		if c.Len() > smallChain || settings.Only != 0 {
			return nil
		}
		start = c.From(0)
	}
	longRun, err := c.LongRun(ctx, start, a.Stationary)
	if err != nil {
		return err
	}
	if a.Approach = c.approach(start, longRun.P); a.Start != nil {
		a.LongRun = longRun
	}
	if settings.Steps > 0 {
		a.After, err = c.After(ctx, start, settings.Steps)
	}
	return err
}

// WithinClasses returns each state's stationary probability within its class: 0 if it is transient.
func (a *Analysis) WithinClasses() []float64 { return withinClasses(a.Stationary, a.Chain.Len()) }

// StationaryError returns the largest Error of the stationary distributions.
func (a *Analysis) StationaryError() (worst float64) {
	for _, s := range a.Stationary {
		worst = max(worst, s.Error)
	}
	return worst
}

func (a *Analysis) judge() {
	check := func(what string, estimate float64) {
		const next = "Merge states to make the chain smaller: it mixes too slowly for iteration, and is too large to eliminate."
		if !(estimate < 1) {
			a.Verdict.Fail(fmt.Sprintf("The %s did not converge.", what), next)
		} else if estimate > maxError {
			a.Verdict.Fail(fmt.Sprintf("The %s may be wrong by %.1g, relatively.", what, estimate), next)
		}
	}
	check("stationary probabilities", a.StationaryError())
	if a.Absorption != nil {
		check("absorption times and probabilities", a.Absorption.Error)
	}
	if a.LongRun != nil {
		check("long-run probabilities", a.LongRun.Error)
	}
}
