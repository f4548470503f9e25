package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

func init() { suites["scaling"] = scalingSuite }

// A scalingJob is a command of about a second on one core.
type scalingJob struct {
	name      string
	arguments []string
	writes    string // the name of its -o, if it has one
	sharded   bool
}

func (b *bench) scalingJobs() []scalingJob {
	schools := []string{"sample", "examples/eight_schools.stan", "--data", "examples/eight_schools.json", "--seed", "1"}
	seeded := func(arguments ...string) []string { return append(arguments, "--seed", "1") }
	return []scalingJob{
		{"sample, 16 chains", slices.Concat(schools, []string{"--draws", "1000", "--thin", "100"}), "", false},
		{"sample, 64 chains", slices.Concat(schools, []string{"--chains", "64", "--draws", "500", "--thin", "100"}), "", true},
		{"sample, every draw to CSV", slices.Concat(schools, []string{"--chains", "64", "--draws", "6000"}), "schools.csv", true},
		{"summary", []string{"summary", b.path("schools.csv")}, "", false},
		{"integrate", seeded("integrate", "exp(sin(x*y))", "--over", "x=0:1", "--over", "y=0:1", "-n", "8e8"), "", true},
		{"expect", seeded("expect", "a + b > 7", "--var", "a ~ normal(0, 1)", "--var", "b ~ normal(0, 1)", "-n", "3e8"), "", true},
		{"draw, summary", seeded("draw", "gamma(2.5, 1)", "-n", "4e8", "--json"), "", true},
		{"draw by rejection, to CSV", seeded("draw", "--density", "exp(-x^2/2)", "--proposal", "cauchy(0, 30)", "-n", "5e6"), "draws.csv", true},
		{"draw, to CSV", seeded("draw", "gamma(2.5, 1)", "-n", "3e7"), "draws.csv", true},
	}
}

// scalingSuite compares Carlo with itself: on two threads and one, and in shards and whole. Each
// figure is the least of two runs. It runs from the root of the repository.
func scalingSuite(b *bench, _ []string) error {
	if _, err := b.carlo("version"); err != nil { // which builds the binary
		return err
	}
	for _, part := range []struct {
		name, heading string
		measure       func(scalingJob) error
	}{
		{"threads", "| Seconds on the clock | one thread | two | speed-up |", b.compareThreads},
		{"shards", "| CPU seconds | whole | four shards and their merge | added |", b.compareShards},
	} {
		fmt.Printf("\n%s\n|---|--:|--:|--:|\n", part.heading)
		for _, job := range b.scalingJobs() {
			if !b.wants(part.name + ": " + job.name) {
				continue
			}
			if err := part.measure(job); err != nil {
				return err
			}
		}
	}
	return nil
}

// outputOf returns the flags that write the job's output, and clears the way for it.
func (b *bench) outputOf(job scalingJob) []string {
	if job.writes == "" {
		return nil
	}
	_ = os.Remove(b.path(job.writes)) // replacing a large file takes the system a while
	return []string{"-o", b.path(job.writes)}
}

func (b *bench) compareThreads(job scalingJob) error {
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for range 2 {
		for i := range least {
			cmd := exec.Command(b.binary, slices.Concat(job.arguments, b.outputOf(job), []string{"--threads", strconv.Itoa(i + 1)})...)
			began := time.Now()
			if printed, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != 3 {
				return fmt.Errorf("%s: %w\n%s", job.name, err, printed)
			}
			least[i] = min(least[i], time.Since(began).Seconds())
		}
	}
	fmt.Printf("| %s | %s | %s | %.2f× |\n", job.name, figure(least[0]), figure(least[1]), least[0]/least[1])
	return nil
}

func (b *bench) compareShards(job scalingJob) error {
	if !job.sharded {
		return nil
	}
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for range 2 {
		whole, err := b.carlo(slices.Concat(job.arguments, b.outputOf(job))...)
		if err != nil {
			return err
		}
		inShards, err := b.runShards(job)
		if err != nil {
			return err
		}
		least = [2]float64{min(least[0], whole.seconds), min(least[1], inShards)}
	}
	fmt.Printf("| %s | %s | %s | %+.1f%% |\n", job.name, figure(least[0]), figure(least[1]), 100*(least[1]/least[0]-1))
	return nil
}

// runShards returns the CPU seconds of four shards and their merge.
func (b *bench) runShards(job scalingJob) (seconds float64, err error) {
	const shards = 4
	merge := append([]string{"merge"}, b.outputOf(job)...)
	if slices.Contains(job.arguments, "--json") {
		merge = append(merge, "--json")
	}
	for i := 1; i <= shards; i++ {
		file := b.path(fmt.Sprint(i, ".shard"))
		defer os.Remove(file) // a finished shard would not be made again
		p, err := b.carlo(slices.Concat(job.arguments, []string{"--shard", fmt.Sprint(i, "/", shards), "-o", file})...)
		if err != nil {
			return 0, err
		}
		seconds, merge = seconds+p.seconds, append(merge, file)
	}
	p, err := b.carlo(merge...)
	return seconds + p.seconds, err
}
