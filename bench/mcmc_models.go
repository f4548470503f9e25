package main

import (
	"encoding/json"
	"math"
	"os"

	"github.com/carlo-mc/carlo/rng"
)

// modelData holds the variables of any of the programs in peers/models.
type modelData struct {
	N, J, K int
	X       [][]float64 `json:"X,omitempty"`
	Column  []float64   `json:"x,omitempty"`
	Group   []int       `json:"group,omitempty"`
	Y       []float64   `json:"y"`
	Error   []float64   `json:"error,omitempty"`
}

// simulateModels writes data for the programs in peers/models, and returns pairs of paths.
func (b *bench) simulateModels() ([]string, error) {
	var paths []string
	for _, m := range []struct {
		name string
		data func(r *rng.Stream) modelData
	}{
		{"schools", schools}, {"regression", regression}, {"volatility", volatility},
		{"mixture", mixture}, {"hierarchy", hierarchy}, {"logistic", logistic},
	} {
		text, err := json.Marshal(m.data(rng.New(1)))
		if err == nil {
			err = os.WriteFile(b.path(m.name+".json"), text, 0o666)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, b.path("peers/models/"+m.name+".stan"), b.path(m.name+".json"))
	}
	return paths, nil
}

// schools is the coaching study of Rubin (1981).
func schools(*rng.Stream) modelData {
	return modelData{J: 8, Y: []float64{28, 8, -3, 7, -1, 1, 18, 12}, Error: []float64{15, 10, 16, 11, 9, 11, 10, 18}}
}

// linear has correlated predictors that are not centred, and a response to their weighted sum.
func linear(r *rng.Stream, rows, columns int, respond func(sum float64) float64) modelData {
	d := modelData{N: rows, K: columns}
	for range rows {
		row, shared, sum := make([]float64, columns), r.Normal(), 0.0
		for k := range row {
			row[k] = math.Round(1000*(1+shared+r.Normal())) / 1000
			sum += row[k] * float64(k%3-1) / 2
		}
		d.X, d.Y = append(d.X, row), append(d.Y, respond(sum))
	}
	return d
}

func regression(r *rng.Stream) modelData {
	return linear(r, 1000, 8, func(sum float64) float64 { return 3 + sum + 2*r.Normal() })
}

func logistic(r *rng.Stream) modelData {
	return linear(r, 100_000, 4, func(sum float64) float64 { return math.Floor(r.Float64() + 1/(1+math.Exp(-sum))) })
}

func hierarchy(r *rng.Stream) modelData {
	const size = 5
	d := modelData{N: 1000 * size, J: 1000}
	for group := range d.J {
		effect := r.Normal() / 2
		for range size {
			x, count := r.Normal(), 0.0
			for left := math.Exp(effect+x/3) + math.Log(r.Float64()); left > 0; left += math.Log(r.Float64()) {
				count++
			}
			d.Group, d.Column, d.Y = append(d.Group, group+1), append(d.Column, x), append(d.Y, count)
		}
	}
	return d
}

func volatility(r *rng.Stream) modelData {
	d, variance := modelData{N: 500}, 1.0
	for range d.N {
		y := math.Sqrt(variance) * r.Normal()
		d.Y, variance = append(d.Y, y), 0.2+0.25*y*y+0.55*variance
	}
	return d
}

func mixture(r *rng.Stream) modelData {
	d := modelData{N: 500}
	for range d.N {
		y := 2 + 1.5*r.Normal()
		if r.Float64() < 0.4 {
			y = -2 + 0.7*r.Normal()
		}
		d.Y = append(d.Y, y)
	}
	return d
}
