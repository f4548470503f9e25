package cli

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"carlo": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script/*.txtar. Besides testscript's own commands there are:
//
//	exits STATUS PROGRAM ARGS...    run a program and check its exit status
//	json PATH WANT [TOLERANCE]      check a value of the last standard output, as in
//	                                json variables.0.mean 2 0.1, or json verdict.ok true
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": checkExit, "json": checkJSON},
		Setup: func(env *testscript.Env) error {
			env.Setenv("CARLO_BACKEND", os.Getenv("CARLO_BACKEND"))
			return nil
		},
	})
}

func checkExit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
	status := 0
	var exited *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exited) {
		status = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 || len(args) > 3 {
		ts.Fatalf("usage: json PATH WANT [TOLERANCE]")
	}
	value := json.RawMessage(ts.ReadFile("stdout"))
	for key := range strings.SplitSeq(args[0], ".") {
		var list []json.RawMessage
		var object map[string]json.RawMessage
		if i, err := strconv.Atoi(key); err == nil && json.Unmarshal(value, &list) == nil && i < len(list) {
			value = list[i]
		} else if ts.Check(json.Unmarshal(value, &object)); object[key] != nil {
			value = object[key]
		} else {
			ts.Fatalf("%s: there is no %s", args[0], key)
		}
	}
	parse := func(text string) float64 {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return x
	}
	got := strings.Trim(string(value), `"`)
	if len(args) == 2 && got != args[1] || len(args) == 3 && !(math.Abs(parse(got)-parse(args[1])) <= parse(args[2])) {
		ts.Fatalf("%s is %s, want %s", args[0], got, strings.Join(args[1:], " ± "))
	}
}
