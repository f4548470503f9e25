package report

import (
	"math"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/estimate"
	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/plot"
)

// Figures is a list of figures.
type Figures []*plot.Figure

// Add takes the results of a function of package plot, and leaves out a figure that does not suit
// its data.
func (list *Figures) Add(f *plot.Figure, err error) {
	if err == nil {
		*list = append(*list, f)
	}
}

// Estimate returns the figures of an integral or an expectation. If it is of an event in two
// variables, which are named, and [estimate.Settings.Keep] kept its points, those are shown too.
func Estimate(r *estimate.Result, variables ...string) (list Figures) {
	list.Add(plot.Running(math.NaN(), r))
	if len(variables) != 2 {
		return list
	}
	t, inside := draws.New(1, len(r.Sample), variables, nil), make([]bool, len(r.Sample))
	for i, p := range r.Sample {
		if len(p.X) != 2 || p.Value != 0 && p.Value != 1 {
			return list
		}
		t.Variables[0].Values[i], t.Variables[1].Values[i], inside[i] = p.X[0], p.X[1], p.Value == 1
	}
	if list.Add(plot.Hits(t, inside)); len(list) > 0 && len(inside) > 0 && r.Method != estimate.Plain && r.Method != estimate.QMC {
		list[len(list)-1].Caption += " This method puts its points where they matter and weights them, so that share is not the estimate."
	}
	return list
}

// Analysis returns the figures of the analysis of a Markov chain.
func Analysis(a *markov.Analysis) Figures {
	list := moves(a.Chain)
	list.Add(plot.Stationary(a))
	list.Add(plot.Approach(a))
	return list
}

// Simulation returns the figures of simulated paths of a Markov chain.
func Simulation(f *markov.Frequencies) Figures {
	list := moves(f.Chain)
	list.Add(plot.Frequencies(f.Chain, markov.StationaryEstimate{P: f.P, Low: f.Low, High: f.High}, f.Exact))
	list.Add(plot.Visits(f))
	return list
}

// Fit returns the figures of a Markov chain that was fitted to data.
func Fit(r *markov.Review) Figures {
	list := moves(r.Chain)
	if r.Stationary != nil {
		list.Add(plot.Frequencies(r.Chain, *r.Stationary, nil))
	}
	return list
}

// moves returns a chain's diagram, if it is small, and its matrix.
func moves(c *markov.Chain) (list Figures) {
	list.Add(plot.Diagram(c))
	list.Add(plot.Matrix(c))
	return list
}
