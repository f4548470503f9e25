//go:build unix

package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/runfile"
)

// A carloProcess is a run of the test binary as carlo.
type carloProcess struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func startCarlo(t *testing.T, folder string, args ...string) *carloProcess {
	t.Helper()
	p := &carloProcess{Cmd: exec.CommandContext(t.Context(), "carlo", args...)}
	p.Dir, p.Stdout, p.Stderr = folder, &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// ends waits for the process to end with the status, and returns its standard output.
func (p *carloProcess) ends(t *testing.T, status int) string {
	t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want status %d\n%s%s", p.Args, err, status, &p.stdout, &p.stderr)
	}
	return p.stdout.String()
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func contentsOf(path string) string {
	text, _ := os.ReadFile(path) // a file that is missing has none
	return string(text)
}

// hasProgress returns whether the file has been saved twice, the first time being before any work.
func hasProgress(path string) func() bool {
	first := ""
	return func() bool {
		now := contentsOf(path)
		if first == "" {
			first = now
		}
		return now != first || strings.Contains(now, `"finished":true`)
	}
}

// longJobs each take about a second of one core.
var longJobs = [][]string{
	{"sample", "--log-density", "-(x^2 + y^2 + x*y)/2", "--draws", "1000", "--thin", "700", "-o", "draws.csv"},
	{"integrate", "exp(sin(x*y))", "--over", "x=0:1", "--over", "y=0:1", "--method", "plain", "-n", "3e8"},
	{"sample", "--density", "x*exp(-y)*(0 < x < y)", "--chains", "24", "--warmup", "1e6", "--thin", "1000", "-o", "draws.csv"},
	{"expect", "a + b > 7", "--var", "a ~ normal(0, 1)", "--var", "b ~ normal(0, 1)", "-n", "1e8"},
	{"sample", "--conditional", "x ~ normal(0.8*y, 0.6)", "--conditional", "y ~ normal(0.8*x, 0.6)", "--draws", "500", "--thin", "1e4", "-o", "draws.csv"},
}

func TestKilledRunsResumeToTheSameBits(t *testing.T) {
	jobs, runs := longJobs[:2], 1
	if os.Getenv("CARLO_LONG") != "" {
		jobs, runs = longJobs, 10
	}
	for i, job := range jobs {
		t.Run(fmt.Sprint(job[0], i), func(t *testing.T) {
			job, moments, folder := append(slices.Clone(job), "--seed", "11", "--json"), rand.New(rand.NewPCG(1, uint64(i))), t.TempDir()
			began := time.Now()
			want := startCarlo(t, folder, append(job, "--threads", "1")...).ends(t, 0) + contentsOf(filepath.Join(folder, "draws.csv"))
			length := time.Since(began)
			job = append(job, "--checkpoint", "run.ckpt")
			for killed := 0; killed < runs; {
				folder := t.TempDir()
				p := startCarlo(t, folder, append(job, "--threads", "1")...)
				moment := time.Duration(moments.Float64() * float64(length))
				if killed%5 < 4 { // these runs are so short that most moments come before the first work is saved
					waitUntil(t, "work is saved", hasProgress(filepath.Join(folder, "run.ckpt")))
					moment /= 2
				}
				time.Sleep(moment)
				if p.Process.Kill() != nil || p.Wait() == nil { // it had finished
					length -= length / 4
					continue
				}
				killed++
				t.Logf("killed after %v of %v, with a checkpoint of %d bytes", moment, length, len(contentsOf(filepath.Join(folder, "run.ckpt"))))
				if got := startCarlo(t, folder, job...).ends(t, 0) + contentsOf(filepath.Join(folder, "draws.csv")); got != want {
					t.Fatalf("the resumed run gives\n%.1000s\nand not\n%.1000s", got, want)
				}
			}
		})
	}
}

func TestAnInterruptKeepsTheWork(t *testing.T) {
	t.Parallel()
	for _, job := range [][]string{
		{"sample", "--density", "exp(-x^2)", "--draws", "1e5", "--thin", "100", "-o", "draws.csv"},
		{"integrate", "x^2", "--over", "x=0:1", "--method", "plain", "-n", "1e14"},
	} {
		folder := t.TempDir()
		p := startCarlo(t, folder, append(job, "--checkpoint", "run.ckpt", "--json", "--threads", "1")...)
		waitUntil(t, "there is work to keep", hasProgress(filepath.Join(folder, "run.ckpt")))
		if err := p.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if printed := p.ends(t, statusInterrupted); !strings.Contains(printed, `"partial":true`) {
			t.Errorf("%s is not marked as partial: %s", job[0], printed)
		}
		if job[0] == "sample" && strings.Count(contentsOf(filepath.Join(folder, "draws.csv")), "\n") < 17 {
			t.Error("the draws so far were not written")
		}
	}
}

func TestAnInterruptedShardIsNeitherMergedNorReplaced(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	p := startCarlo(t, folder, "integrate", "x^2", "--over", "x=0:1", "-n", "1e14", "--seed", "1", "--shard", "1/1", "-o", "1.shard", "--threads", "1")
	waitUntil(t, "the shard has begun", func() bool { return contentsOf(filepath.Join(folder, "1.shard")) != "" })
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	p.ends(t, statusInterrupted)
	merge := startCarlo(t, folder, "merge", ".")
	if merge.ends(t, statusBadInput); !strings.Contains(merge.stderr.String(), "shard 1 of 1, is not finished") {
		t.Error(&merge.stderr)
	}
	mistyped := startCarlo(t, folder, "integrate", "x^2", "--over", "x=0:1", "-n", "1e4", "--seed", "1", "--shard", "1/1", "-o", "1.shard")
	if mistyped.ends(t, statusBadInput); !strings.Contains(mistyped.stderr.String(), "unfinished shard of another job") {
		t.Error(&mistyped.stderr)
	}
}

// A state may have a sound checksum and yet make no sense, as when another build wrote it.
func TestAPanicOverStoredWorkNamesTheFile(t *testing.T) {
	c := &command{Command: &cobra.Command{}}
	c.SetContext(context.WithValue(t.Context(), invocationKey{}, invocation{shards: runfile.Shards{{Path: "1.shard"}}}))
	err := func() (err error) {
		defer c.releaseStored(&err)
		panic("index out of range")
	}()
	if e := exitOf(err); e.status != statusBadInput || !strings.HasPrefix(e.Error(), "1.shard is damaged") {
		t.Errorf("status %d: %v", e.status, e)
	}
}

var storeRuns = flag.Bool("store-runs", false, "write the samples of the current format of checkpoints and shards")

// TestStoredRunsStillOpen reads a sample of every kind of file in every version of the format. Each
// job has a mean of 2.
func TestStoredRunsStillOpen(t *testing.T) {
	t.Parallel()
	sample := []string{"sample", "--log-density", "-(x - 2)^2/2", "--warmup", "20", "--draws", "5", "--chains", "17"}
	expect := []string{"expect", "x", "--var", "x ~ normal(2, 1)", "--method", "plain", "-n", "200"}
	draw := []string{"draw", "normal(2, 1)", "-n", "100"}
	kinds := map[string][]string{
		"sample.ckpt": sample, "expect.ckpt": expect, "sample.shard": sample, "expect.shard": expect,
		"draws.shard": draw, "summary.shard": append(slices.Clone(draw), "--json"),
	}
	for name, job := range kinds {
		if *storeRuns {
			path, more := filepath.Join("testdata", "runs", fmt.Sprint("format", runfile.Version), name), []string{"--checkpoint"}
			if filepath.Ext(name) == shardExtension {
				more = []string{"--shard", "1/1", "-o"}
			}
			_ = os.Remove(path)
			_ = startCarlo(t, ".", slices.Concat(job, []string{"--seed", "1"}, more, []string{path})...).Wait() // so short a run may fail its verdict
		}
		for version := 1; version <= runfile.Version; version++ {
			folder, args := t.TempDir(), []string{"merge", name}
			if err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "runs", fmt.Sprint("format", version)))); err != nil {
				t.Fatal(err)
			}
			if filepath.Ext(name) != shardExtension { // resume it, and go on
				args = append(slices.Clone(job), "--checkpoint", name, map[string]string{"sample": "--draws", "expect": "-n"}[job[0]], "400")
			}
			p := startCarlo(t, folder, append(args, "--json")...)
			_ = p.Wait()
			var got struct {
				Seed      int
				Estimate  float64
				Variables []struct{ Mean float64 }
			}
			if err := json.Unmarshal(p.stdout.Bytes(), &got); err != nil {
				t.Fatalf("format %d, %s: %s", version, name, &p.stderr)
			}
			if len(got.Variables) > 0 {
				got.Estimate = got.Variables[0].Mean
			}
			if tolerance := 4 / math.Sqrt(50); got.Seed != 1 || math.Abs(got.Estimate-2) > tolerance { // none has under 50 effective draws
				t.Errorf("format %d, %s: %s", version, name, &p.stdout)
			}
		}
	}
}
