package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/carlo-mc/carlo/markov"
	"github.com/carlo-mc/carlo/rng"
)

func init() { suites["markov"] = markovSuite }

// markovSuite times work in memory alike on both sides: the least of the runs that fit a fifth of a
// second, or else the first run. Where a file is read, each side runs once, in CPU time: Carlo as a
// whole process, and the peer without starting Python or importing its libraries.
func markovSuite(b *bench, _ []string) error {
	for _, part := range []func(*bench) error{denseChains, sparseChains, chainPaths, observedPaths} {
		if err := part(b); err != nil {
			return err
		}
	}
	return nil
}

// randomMatrix returns a dense chain, and the file that holds it for the peers. The coupling scales
// the moves between the two halves of its states.
func randomMatrix(b *bench, n int, coupling float64) (rows [][]float64, path string, err error) {
	random, entries := rng.New(1), make([]float64, n*n)
	for row := range slices.Chunk(entries, n) {
		sum := 0.0
		for j := range row {
			if row[j] = random.Float64(); 2*j/n != 2*len(rows)/n {
				row[j] *= coupling
			}
			sum += row[j]
		}
		for j := range row {
			row[j] /= sum
		}
		rows = append(rows, row)
	}
	data, err := binary.Append(nil, binary.NativeEndian, entries)
	if path = b.path("matrix"); err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	return rows, path, err
}

// denseChains has a table for the chains that are iterated, and one for those that are eliminated.
func denseChains(b *bench) error {
	if err := denseTable(b, "quick to mix", 1); err != nil {
		return err
	}
	return denseTable(b, "nearly decomposable", 1e-9)
}

func denseTable(b *bench, kind string, coupling float64) error {
	b.costs("Stationary distribution of a dense chain, "+kind+", seconds", "QuantEcon's GTH", "LAPACK")
	for _, n := range []int{10, 300, 3000} {
		work := fmt.Sprintf("dense, %s, %d states", kind, n)
		if !b.wants(work) {
			continue
		}
		rows, path, err := randomMatrix(b, n, coupling)
		if err != nil {
			return err
		}
		// Both sides start from the matrix in memory. Carlo's time includes checking and copying it.
		ours := seconds(func() {
			var chain *markov.Chain
			if chain, err = markov.New(rows, nil); err == nil {
				_, err = chain.Stationary(context.Background())
			}
		})
		var theirs []float64
		for _, peer := range []string{"gth", "lapack"} {
			var figures map[string]float64
			if err == nil {
				figures, err = b.figures("markov.py", peer, path)
			}
			theirs = append(theirs, figures["seconds"])
		}
		if err != nil {
			return err
		}
		b.row(work, ours, theirs...)
	}
	return nil
}

// sparseFamilies have a million states. Each gives the moves of a state but the one to itself.
var sparseFamilies = []struct {
	name, method string
	moves        func(i int, random *rng.Stream, move func(j int, p float64))
}{
	{"random graph", "power", func(i int, random *rng.Stream, move func(int, float64)) {
		cuts := []int{0, 1024}
		for len(cuts) < 11 {
			if cut := int(random.Uint64() % 1024); !slices.Contains(cuts, cut) {
				cuts = append(cuts, cut)
			}
		}
		slices.Sort(cuts)
		targets := []int{(i + 1) % 1e6}
		for len(targets) < 10 {
			targets = append(targets, int(random.Uint64()%1e6))
		}
		slices.Sort(targets)
		for k, j := range targets {
			move(j, float64(cuts[k+1]-cuts[k])/1024)
		}
	}},
	{"tandem queue", "direct", func(i int, _ *rng.Stream, move func(int, float64)) {
		const m = 1000
		first, room := i/m, min(m-1-i%m, 1) // a customer who finds a queue full skips it
		if first > 0 {
			move(i-m+room, 324.0/1024)
		}
		if i%m > 0 {
			move(i-1, 328.0/1024)
		}
		if first < m-1 {
			move(i+m, 320.0/1024)
		} else if room > 0 {
			move(i+1, 320.0/1024)
		}
	}},
	{"birth and death", "direct", func(i int, _ *rng.Stream, move func(int, float64)) {
		if i > 0 {
			move(i-1, 0.375+0x1p-17)
		}
		if i < 1e6-1 {
			move(i+1, 0.375)
		}
	}},
}

func writeFamily(path string, moves func(int, *rng.Stream, func(int, float64))) error {
	type entry struct {
		i, j int
		p    float64
	}
	var entries []entry
	random := rng.New(1)
	for i := range int(1e6) {
		stay, first := 1.0, len(entries)
		moves(i, random, func(j int, p float64) { entries, stay = append(entries, entry{i, j, p}), stay-p })
		if stay > 0 {
			entries = append(entries, entry{i, i, stay})
			slices.SortFunc(entries[first:], func(a, b entry) int { return a.j - b.j })
		}
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate real general\n1000000 1000000 %d\n", len(entries))
	for _, e := range entries {
		line := append(strconv.AppendInt(w.AvailableBuffer(), int64(e.i+1), 10), ' ')
		line = append(strconv.AppendInt(line, int64(e.j+1), 10), ' ')
		_, _ = w.Write(append(strconv.AppendFloat(line, e.p, 'g', -1, 64), '\n')) // Flush reports any error
	}
	return w.Flush()
}

func sparseChains(b *bench) error {
	b.costs("Analysis of a sparse chain of 1e6 states, with the file read, seconds", "SciPy's best")
	for _, family := range sparseFamilies {
		if !b.wants(family.name) {
			continue
		}
		path := b.path("chain.mtx")
		if err := writeFamily(path, family.moves); err != nil {
			return err
		}
		ours, err := b.carlo("markov", "analyze", path)
		if err != nil {
			return err
		}
		if ours.status != 0 {
			ours.seconds = math.NaN()
		}
		theirs, err := b.figures("markov.py", "sparse", path, family.method)
		if err != nil {
			return err
		}
		b.row(family.name, ours.seconds, theirs["seconds"])
	}
	return nil
}

func chainPaths(b *bench) error {
	const steps = 2_000_000
	b.costs("Simulating and fitting a path of a chain, ns a step", "QuantEcon", "deeptime")
	for _, n := range []int{3, 50, 1000} {
		if !b.wants(fmt.Sprintf("simulate and fit, %d states", n)) {
			continue
		}
		rows, file, err := randomMatrix(b, n, 1)
		if err != nil {
			return err
		}
		chain, err := markov.New(rows, nil)
		if err != nil {
			return err
		}
		path := make([]int32, steps)
		ours := map[string]float64{"simulate": seconds(func() { chain.Walker().Walk(path, 0, rng.New(1)) })}
		if ours["fit"] = seconds(func() { _, err = markov.FitSequences([][]int32{path}, n, nil) }); err != nil {
			return err
		}
		theirs, err := b.figures("markov.py", "paths", file, strconv.Itoa(steps))
		if err != nil {
			return err
		}
		for _, work := range []string{"simulate", "fit"} {
			const ns = 1e9 / steps
			b.row(fmt.Sprintf("%s, %d states", work, n), ours[work]*ns, theirs[work+" QuantEcon"]*ns, theirs[work+" deeptime"]*ns)
		}
	}
	return nil
}

func observedPaths(b *bench) error {
	b.costs("Fitting a chain to a long table, with the file read, seconds", "pandas")
	for _, paths := range []int{10, 100_000} {
		work, path := fmt.Sprintf("fit, %d paths of 30 states", paths), b.path("paths.csv")
		if !b.wants(work) {
			continue
		}
		if _, err := b.carlo("markov", "simulate", ".2 .4 .4; .3 .1 .6; .7 .2 .1", "--steps", "29", "--paths", strconv.Itoa(paths), "--seed", "1", "-o", path); err != nil {
			return err
		}
		ours, err := b.carlo("markov", "fit", path)
		if err != nil {
			return err
		}
		theirs, err := b.figures("markov.py", "table", path)
		if err != nil {
			return err
		}
		b.row(work, ours.seconds, theirs["seconds"])
	}
	return nil
}
