package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strconv"

	"github.com/carlo-mc/carlo/mcmc"
	"github.com/carlo-mc/carlo/model"
	"github.com/carlo-mc/carlo/rng"
)

func init() { suites["load"] = loadSuite }

const loadDeclarations = `
data { int N; int K; matrix[N, K] X; vector[N] y; array[N] int z; }
parameters { real alpha; vector[K] beta; real<lower=0> sigma; }
`

// loadSuite measures the way from a program's text and a JSON file to the first gradient.
func loadSuite(b *bench, _ []string) error {
	const (
		linear   = "y ~ normal(alpha + X * beta, sigma);"
		logistic = "z ~ bernoulli_logit(alpha + X * beta);"
		loop     = "for (n in 1:N) { real mu = alpha; for (k in 1:K) mu += X[n, k] * beta[k]; y[n] ~ student_t(4, mu, sigma); }"
	)
	b.costs("Milliseconds to the first gradient, with 10 predictors")
	for _, c := range []struct {
		name, model string
		rows        int
	}{
		{"linear regression", linear, 1e3}, {"logistic regression", logistic, 1e3}, {"scalar loop", loop, 1e3},
		{"scalar loop", loop, 1e5}, {"linear regression", linear, 1e6}, {"logistic regression", logistic, 1e6},
	} {
		work := fmt.Sprintf("%s, %d rows", c.name, c.rows)
		if !b.wants(work) {
			continue
		}
		path := b.path(fmt.Sprintf("rows_%d.json", c.rows))
		err := writeRegressionData(path, c.rows)
		runtime.GC()
		taken := seconds(func() { err = errors.Join(err, firstGradient(loadDeclarations+"model {"+c.model+"}", path)) })
		if err != nil {
			return err
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.row(fmt.Sprintf("%s (at most %d MB)", work, memory.Sys/1e6), 1000*taken)
	}
	return nil
}

func firstGradient(source, dataPath string) error {
	program, err := model.Compile("load.stan", source)
	if err != nil {
		return err
	}
	data, err := model.ReadData([]string{dataPath}, nil, model.Layout{})
	if err != nil {
		return err
	}
	posterior, err := program.Bind(context.Background(), data, model.Settings{})
	if err != nil {
		return err
	}
	size, logDensity := posterior.Describe().Dim*mcmc.GroupSize, make([]float64, mcmc.GroupSize)
	if err = posterior.NewGradient(mcmc.GroupSize)(make([]float64, size), logDensity, make([]float64, size)); math.IsNaN(logDensity[0]) {
		return errors.New("the log density is NaN")
	}
	return err
}

func writeRegressionData(path string, rows int) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	w, stream := new(bytes.Buffer), rng.New(1)
	list := func(n int, item func()) {
		w.WriteByte('[')
		for item(); n > 1; n-- {
			w.WriteByte(',')
			item()
		}
		w.WriteByte(']')
	}
	normal := func() { w.WriteString(strconv.FormatFloat(stream.Normal(), 'f', 6, 64)) }
	fmt.Fprintf(w, `{"N": %d, "K": 10, "X": `, rows)
	list(rows, func() { list(10, normal) })
	w.WriteString(`, "y": `)
	list(rows, normal)
	w.WriteString(`, "z": `)
	list(rows, func() { fmt.Fprint(w, stream.Uint64()%2) })
	w.WriteByte('}')
	return os.WriteFile(path, w.Bytes(), 0o666)
}
