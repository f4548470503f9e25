package plot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/plot/internal/chart"
)

// A LogDensity sets out[i] to the logarithm, up to a constant, of a density of two variables at the
// point (x[i], y[i]).
type LogDensity func(out, x, y []float64)

// Pointwise returns the LogDensity that f gives a point at a time.
func Pointwise(f func(x, y float64) float64) LogDensity {
	return func(out, x, y []float64) {
		for i := range out {
			out[i] = f(x[i], y[i])
		}
	}
}

// A field is a density on a square grid of cells.
type field struct {
	title  string
	side   int
	values []float64 // row by row, from the top
}

// A window is the ranges of two variables, with the densities to show over them.
type window struct {
	x, y    chart.Axis
	fields  []field
	highest float64
	note    string
}

// newWindow bins the draws on up to so many cells a side, and sets the exact density before them,
// averaged over so many samples a side in each of its cells.
func newWindow(t *draws.Table, exact LogDensity, mostCells, exactCells, samples int) (*window, error) {
	if err := checkVariables(t, 2, 2); err != nil {
		return nil, err
	}
	xs, ys := t.Variables[0].Values, t.Variables[1].Values
	side := min(max(int(2.2*math.Pow(float64(len(xs)), 0.25)), 8), mostCells)
	across, up := rulerOf(xs), rulerOf(ys)
	x, y := across.cut(across.core(), side, side), up.cut(up.core(), side, side)
	counts, inside := make([]float64, x.count*y.count), 0
	for i := range xs {
		column, inX := x.find(across.place(xs[i]))
		if row, inY := y.find(up.place(ys[i])); inX && inY {
			counts[(y.count-1-row)*x.count+column]++
			inside++
		}
	}
	binned := field{"draws", y.count, counts}
	if across.unit > 0 || up.unit > 0 {
		binned = stretched("draws", counts, x.count, exactCells)
	}
	w := &window{
		x: across.axisOver(x.span, t.Variables[0].Name), y: up.axisOver(y.span, t.Variables[1].Name),
		fields: []field{binned}, note: leftOut(len(xs)-inside, len(xs)),
	}
	if exact != nil {
		fine := evaluated(exact, across.centres(x.span, exactCells*samples), up.centres(y.span, exactCells*samples))
		w.fields = []field{fine.coarsened(samples), binned}
	}
	// Each field gets the mass that the draws put in the window.
	mean := float64(inside) / float64(len(xs)) / (2 * x.half()) / (2 * y.half())
	for _, f := range w.fields {
		if sum := floats.Sum(f.values); sum > 0 {
			floats.Scale(mean*float64(len(f.values))/sum, f.values)
		}
	}
	// A pole of the exact density must not wash out the rest.
	w.highest = slices.Max(binned.values)
	w.highest = min(max(w.highest, slices.Max(w.fields[0].values)), 2*w.highest)
	return w, nil
}

// stretched lays a grid of so many columns over a square field.
func stretched(title string, grid []float64, columns, side int) field {
	f, rows := field{title, side, make([]float64, side*side)}, len(grid)/columns
	under := func(i, cells int) int { return (2*i + 1) * cells / (2 * side) }
	for i := range f.values {
		f.values[i] = grid[under(i/side, rows)*columns+under(i%side, columns)]
	}
	return f
}

// A grid is the values of a variable at the centres of cells, with the logarithms of the slopes that
// turn its density into that on its scale.
type grid struct{ values, logSlopes []float64 }

func (r *ruler) centres(s span, cells int) (g grid) {
	for i := range cells {
		x, slope := r.value(s.at((float64(i) + 0.5) / float64(cells)))
		g.values, g.logSlopes = append(g.values, x), append(g.logSlopes, math.Log(slope))
	}
	return g
}

func evaluated(exact LogDensity, x, y grid) field {
	side := len(x.values)
	f := field{"exact", side, make([]float64, side*side)}
	for i := range side {
		row := f.values[(side-1-i)*side:][:side]
		exact(row, x.values, slices.Repeat(y.values[i:i+1], side))
		floats.Add(row, x.logSlopes)
		floats.AddConst(y.logSlopes[i], row)
	}
	peak := spanOf(f.values...).high
	for i, log := range f.values {
		if f.values[i] = 0; finite(log) {
			f.values[i] = math.Exp(log - peak)
		}
	}
	return f
}

// coarsened sums blocks of so many cells a side, which smooths the edge of a cliff.
func (f field) coarsened(block int) field {
	side := f.side / block
	sums := make([]float64, side*side)
	for i, value := range f.values {
		sums[i/f.side/block*side+i%f.side/block] += value
	}
	return field{f.title, side, sums}
}

// panels returns one for each field, given its levels from 0 to 1.
func (w *window) panels(draw func(side int, levels []float64) chart.Panel) (panels []chart.Panel) {
	for _, f := range w.fields {
		levels := make([]float64, len(f.values))
		for i, value := range f.values {
			if level := value / w.highest; level > 0 {
				levels[i] = min(level, 1)
			}
		}
		panel := draw(f.side, levels)
		panel.Title = f.title
		panels = append(panels, panel)
	}
	panels[len(panels)-1].Note = w.note
	return panels
}

// quantity names what the fields hold.
func (w *window) quantity() string {
	if w.x.Decades || w.y.Decades {
		return "density on these scales"
	}
	return "density"
}

func (w *window) caption() string {
	if len(w.fields) > 1 {
		return "The exact density and that of the draws, which should match. Both are scaled to the same mass over the range shown."
	}
	return "The density of the draws."
}

// HeatMap shows the density of the draws of two variables, beside the exact one unless that is nil.
func HeatMap(t *draws.Table, exact LogDensity) (*Figure, error) {
	w, err := newWindow(t, exact, 70, 160, 1)
	if err != nil {
		return nil, err
	}
	panels := w.panels(func(side int, levels []float64) chart.Panel {
		return chart.Panel{X: w.x, Y: w.y, Scale: &chart.Axis{Label: w.quantity(), Max: w.highest}, Marks: []chart.Mark{chart.Field{Columns: side, Levels: levels}}}
	})
	return newFigure("heatmap", "Heat map", w.caption(), panels).sized(panelWidth, 205), nil
}
