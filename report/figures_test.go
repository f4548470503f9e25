package report_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/report"
)

func TestEachArrayHasItsOwnIntervals(t *testing.T) {
	figures, _ := figuresOf(t, 4, 100, slices.Concat([]string{"mu", "a[1]", "a[2]", "a[3]", "pair[1]", "pair[2]"}, numbered(3))...)
	var titles []string
	for _, f := range figures {
		if f.Kind == "intervals" {
			titles = append(titles, f.Title)
		}
	}
	if want := []string{"Intervals of theta", "Intervals of a"}; !slices.Equal(titles, want) { // theta is at fault
		t.Errorf("got %q, want %q", titles, want)
	}
}

func TestExactOf(t *testing.T) {
	table := draws.New(1, 1, []string{"y", "x"}, nil)
	one, err := report.ExactOf(model.DensitySpec{Formula: "-2*y", Log: true, Over: []string{"y=0:inf"}}, table)
	check(t, err)
	if got, want := one.Density(1), 2*math.Exp(-2); math.Abs(got/want-1) > 1e-6 {
		t.Errorf("the density is %v, want %v", got, want)
	}

	// The table's order is not the formula's.
	two, err := report.ExactOf(model.DensitySpec{Formula: "x*exp(-y)", Over: []string{"x=0:inf", "y=x:inf"}}, table)
	check(t, err)
	logs := make([]float64, 2)
	if two.Joint(logs, []float64{3, 1}, []float64{1, 3}); logs[0] != -3 || !math.IsInf(logs[1], -1) {
		t.Errorf("the log density is %v inside and outside the region", logs)
	}

	if _, err := report.ExactOf(model.DensitySpec{Formula: "exp(-x^2)"}, table); err == nil || !strings.Contains(err.Error(), "here y") {
		t.Errorf("a density of the second variable gives %v", err)
	}
}
