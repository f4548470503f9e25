// Bench times Carlo beside its peers, on one core in one run, and prints the tables of
// docs/performance.md.
//
//	go run ./bench [-only TEXT] [SUITE [ARGUMENT...]]
//
// With no suite it runs them all. CARLO may name a built binary. PYTHON names an interpreter that
// has the Python peers, and
// CMDSTAN the folder of CmdStan. A suite whose peer is missing says so and is skipped.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
)

// A suite measures one family of work, adding rows to the table as it goes.
type suite func(b *bench, arguments []string) error

// suites holds each suite by name. The file of a suite adds it.
var suites = map[string]suite{}

func main() {
	only := flag.String("only", "", "measure only the work whose name matches this regular expression")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if err := run(*only, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(only string, arguments []string) error {
	names := slices.Sorted(maps.Keys(suites))
	if len(arguments) > 0 {
		if suites[arguments[0]] == nil {
			return fmt.Errorf("no suite %q; there are %v", arguments[0], names)
		}
		names, arguments = arguments[:1], arguments[1:]
	}
	b, err := newBench(only)
	if err != nil {
		return err
	}
	defer b.close()
	for _, name := range names {
		fmt.Printf("\n### %s\n", name)
		err := suites[name](b, arguments)
		b.endTable()
		if errors.Is(err, errMissing) {
			fmt.Println("\nSkipped:", err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
