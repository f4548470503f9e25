package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/diag"
	"github.com/carlo-mc/carlo/drawfile"
)

func init() { suites["mcmc"], suites["walks"] = stanSuite, walkSuite }

// stanSuite compares the least bulk ESS of any variable for each CPU second, with default settings.
// Carlo and CmdStan are timed as whole processes that write CSV. Compiling is left out for the
// peers alone. The arguments are pairs of a program and its data; by default, those of
// mcmc_models.go, which NumPyro runs too.
func stanSuite(b *bench, arguments []string) error {
	if len(arguments)%2 != 0 {
		return errors.New("give pairs of MODEL.stan and DATA.json")
	}
	own := len(arguments) == 0
	if own {
		var err error
		if arguments, err = b.simulateModels(); err != nil {
			return err
		}
	}
	b.rates("ESS a CPU second", "CmdStan", "the better of its metrics", "NumPyro")
	for pair := range slices.Chunk(arguments, 2) {
		program, data := pair[0], pair[1]
		name := strings.TrimSuffix(filepath.Base(program), ".stan")
		if !b.wants(name) {
			continue
		}
		binary, err := compileStan(program)
		if err != nil {
			return err
		}
		carlo, dimensions, err := b.carloRate(program, "--data", data)
		if err != nil {
			return err
		}
		diagonal, err := b.cmdStanRate(binary, data, "diag_e")
		dense, numPyro := 0.0, math.NaN()
		const mostDense = 300 // variables; past that, dense_e has too few draws to adapt, and takes hours
		if err == nil && dimensions <= mostDense {
			dense, err = b.cmdStanRate(binary, data, "dense_e")
		}
		if err == nil && own {
			if numPyro, err = b.scriptRate("mcmc_numpyro.py", name, data); errors.Is(err, errMissing) {
				numPyro, err = math.NaN(), nil
			}
		}
		if err != nil {
			return err
		}
		b.row(name, carlo, diagonal, max(diagonal, dense), numPyro)
	}
	return nil
}

// leastESS reads files of draws, and returns the least bulk ESS and the number of variables.
func leastESS(paths ...string) (ess float64, variables int, err error) {
	t, err := drawfile.Read(context.Background(), paths, drawfile.ReadOptions{})
	if err != nil {
		return 0, 0, err
	}
	ess = math.Inf(1)
	for _, v := range t.Variables {
		if e := diag.Describe(v.Values, t.Chains).ESSBulk; e < ess { // a constant has NaN
			ess = e
		}
	}
	return ess, len(t.Variables), nil
}

// carloRate pools several seeds. A run whose verdict fails counts for its time and no draws.
func (b *bench) carloRate(arguments ...string) (rate float64, variables int, err error) {
	total, seconds, path := 0.0, 0.0, b.path("carlo.csv")
	for seed := 1; seed <= 9 && seconds < 3; seed++ {
		p, err := b.carlo(append([]string{"sample", "--seed", strconv.Itoa(seed), "-o", path}, arguments...)...)
		if err != nil {
			return 0, 0, err
		}
		var ess float64
		if ess, variables, err = leastESS(path); err != nil {
			return 0, 0, err
		}
		if seconds += p.seconds; p.status == 0 {
			total += ess
		}
	}
	return total / seconds, variables, nil
}

// cmdStanRate runs four chains, or fewer once they have taken ten seconds.
func (b *bench) cmdStanRate(binary, data, metric string) (float64, error) {
	var paths []string
	seconds := 0.0
	for chain := 1; chain <= 4 && seconds < 10; chain++ {
		path := b.path(fmt.Sprintf("cmdstan_%d.csv", chain))
		p, err := command(binary, "sample", "algorithm=hmc", "metric="+metric, "data", "file="+data,
			"random", "seed=1", fmt.Sprint("id=", chain), "output", "file="+path, "refresh=0")
		if err != nil {
			return 0, err
		}
		paths, seconds = append(paths, path), seconds+p.seconds
	}
	ess, _, err := leastESS(paths...)
	return ess / seconds, err
}

// scriptRate runs a script that writes draws to its last argument and times itself.
func (b *bench) scriptRate(script string, arguments ...string) (float64, error) {
	path := b.path("peer.csv")
	figures, err := b.figures(script, append(arguments, path)...)
	if err != nil {
		return 0, err
	}
	ess, _, err := leastESS(path)
	return ess / figures["seconds"], err
}

// compileStan returns CmdStan's binary for a program, which it keeps in the user's cache.
func compileStan(program string) (string, error) {
	source, err := os.ReadFile(program)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(source)
	binary := filepath.Join(cache, "carlo-bench", fmt.Sprintf("%x", sum[:8]), "model")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	if os.Getenv("CMDSTAN") == "" {
		return "", fmt.Errorf("%w: CMDSTAN is not set", errMissing)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(binary), 0o777), os.WriteFile(binary+".stan", source, 0o666)); err != nil {
		return "", err
	}
	_, err = command("make", "-s", "-C", os.Getenv("CMDSTAN"), "PRECOMPILED_HEADERS=true", binary)
	return binary, err
}
