package chart

import (
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0 0.2 0.4 0.6 0.8 1.0":            {Max: 1},
		"−2 0 2":                           {Min: 3, Max: -3},
		"0 1 2":                            {Max: 2, Whole: true},
		"300000.000 300000.005 300000.010": {Min: 3e5, Max: 3e5 + 0.012},
		"0 1e−7 2e−7 3e−7":                 {Max: 3e-7},
		"0 5e5 1.0e6 1.5e6":                {Max: 1.6e6},
		"−1e308 0 1e308":                   {Min: -1.7e308, Max: 1.7e308},
		"10 100 1000":                      {Min: 5, Max: 2000, Log: true},
		"1e−8 1e−6 1e−4 0.01 1":            {Min: 1e-8, Max: 1, Log: true},
	} {
		var labels []string
		for _, tick := range axis.Ticks(5) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%+v has ticks %s, want %s", axis, got, want)
		}
	}
}

func TestRampDarkensSteadily(t *testing.T) {
	last := 256.0
	for i := range 51 {
		c := Ramp(float64(i) / 50)
		luma := 0.2126*float64(c.R) + 0.7152*float64(c.G) + 0.0722*float64(c.B)
		if luma >= last {
			t.Errorf("level %d of 50 is no darker than the one before", i)
		}
		last = luma
	}
}

func TestLongLabelsLeaveTwoTicks(t *testing.T) {
	if ticks := new(page).ticksAcross(Axis{Min: 1e9 - 3.4e-4, Max: 1e9 + 3.2e-4}, 160); len(ticks) != 2 {
		t.Errorf("got %v", ticks)
	}
}
