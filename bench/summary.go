package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
)

func init() { suites["summary"] = summarySuite }

// summarySuite times whole processes that read CmdStan's files and print every variable.
func summarySuite(b *bench, _ []string) error {
	b.costs("Summarising CSV files, CPU seconds", "stansummary")
	for _, size := range []struct {
		chains, draws, variables int
		correlation              float64
	}{{4, 1000, 1000, 0.3}, {16, 250, 10, 0.3}, {4, 100_000, 2, 0.99}} {
		work := fmt.Sprintf("%d chains × %d draws × %d variables", size.chains, size.draws, size.variables)
		if !b.wants(work) {
			continue
		}
		files, err := b.writeChains(autoregressive(size.chains, size.draws, size.variables, size.correlation))
		if err != nil {
			return err
		}
		peer, err := command(filepath.Join(os.Getenv("CMDSTAN"), "bin", "stansummary"), files...)
		if err != nil {
			return err
		}
		own, err := b.carlo(append([]string{"summary", "--all"}, files...)...)
		if err != nil {
			return err
		}
		b.row(work, own.seconds, peer.seconds)
	}
	return nil
}

// autoregressive returns normal draws with the eight digits that CmdStan writes.
func autoregressive(chains, n, variables int, correlation float64) *draws.Table {
	names := make([]string, variables)
	for i := range names {
		names[i] = fmt.Sprintf("x[%d]", i+1)
	}
	t, r := draws.New(chains, n, names, nil), rand.New(rand.NewPCG(1, 2))
	for _, v := range t.Variables {
		x := r.NormFloat64()
		for i := range v.Values {
			x = correlation*x + math.Sqrt(1-correlation*correlation)*r.NormFloat64()
			v.Values[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 8, 64), 64)
		}
	}
	return t
}

func (b *bench) writeChains(t *draws.Table) ([]string, error) {
	var paths []string
	for chain := range t.Chains {
		file, err := os.Create(b.path(fmt.Sprintf("chain_%d.csv", chain+1)))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if err := drawfile.WriteCmdStan(file, t, chain, drawfile.CmdStanInfo{}); err != nil {
			return nil, err
		}
		paths = append(paths, file.Name())
	}
	return paths, nil
}
