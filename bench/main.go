// Bench times Carlo beside its peers, on one core in one run. It prints a table for each kind of
// work as it goes, and then the summary that docs/performance.md shows.
//
//	go run ./bench [-only PATTERN] [-avx2] [SUITE [ARGUMENT...]]
//
// With no suite it runs them all. PYTHON lists interpreters that have the Python peers, as PATH does,
// CMDSTAN names the folder of CmdStan, and POSTERIORDB a checkout of posteriordb.
// CARLO may name a built binary. A suite whose peer is missing says so and is skipped.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"

	"github.com/carlo-mc/carlo/internal/kernel"
)

// A suite measures one family of work, adding rows to the table as it goes.
type suite func(b *bench, arguments []string) error

// suites holds each suite by name. The file of a suite adds it.
var suites = map[string]suite{}

var (
	only   = flag.String("only", "", "measure only the work whose name matches this regular expression")
	avx2   = flag.Bool("avx2", false, "measure it all again with Carlo held to AVX2")
	record = flag.String("record", "", "write the summary to this file as JSON, and do not print it")
)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	b, err := newBench(*only)
	if err != nil {
		return err
	}
	defer b.close()
	fmt.Printf("\n## %s, %s/%s, %s, back end %s\n", processor(), runtime.GOOS, runtime.GOARCH, runtime.Version(), kernel.Default())
	names := slices.Sorted(maps.Keys(suites))
	if len(arguments) > 0 {
		if suites[arguments[0]] == nil {
			return fmt.Errorf("no suite %q; there are %v", arguments[0], names)
		}
		names = arguments[:1]
	}
	failures := b.runSuites(names, arguments[min(1, len(arguments)):])
	if *record != "" {
		text, err := json.Marshal(b.comparisons)
		return errors.Join(failures, err, os.WriteFile(*record, text, 0o666))
	}
	var onAVX2 []comparison
	if *avx2 {
		onAVX2, err = b.repeatOnAVX2(arguments)
	}
	printSummary(b.comparisons, onAVX2)
	return errors.Join(failures, err)
}

// runSuites goes on past a suite that fails, since the others take long to repeat.
func (b *bench) runSuites(names, arguments []string) (failures error) {
	for _, b.suite = range names {
		fmt.Printf("\n### %s\n", b.suite)
		err := suites[b.suite](b, arguments)
		b.endTable()
		if errors.Is(err, errMissing) {
			fmt.Println("\nSkipped:", err)
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", b.suite, err))
		}
	}
	return failures
}

// repeatOnAVX2 needs a new process, since each chooses its back end once.
func (b *bench) repeatOnAVX2(arguments []string) ([]comparison, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	path := b.path("avx2.json")
	cmd := exec.Command(self, append([]string{"-only", *only, "-record", path}, arguments...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "CARLO_BACKEND=avx2"), os.Stdout, os.Stderr
	failures := cmd.Run()
	var comparisons []comparison
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &comparisons)
	}
	return comparisons, errors.Join(failures, err)
}

// processor returns the name of the processor, where Linux gives it.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		return string(name[1])
	}
	return "An unknown processor"
}
