package main

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

//go:embed peers
var peerScripts embed.FS

// errMissing marks an error that only means a peer is not installed.
var errMissing = errors.New("a peer is missing")

// A bench is what suites share.
type bench struct {
	dir    string // scratch files, removed at the end
	only   *regexp.Regexp
	binary string

	suite       string // that is running
	table       table  // that is being printed
	comparisons []comparison
}

func newBench(only string) (*bench, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "carlo-bench")
	if err != nil {
		return nil, err
	}
	return &bench{dir: dir, only: pattern, binary: os.Getenv("CARLO")}, os.CopyFS(dir, peerScripts)
}

func (b *bench) close() { _ = os.RemoveAll(b.dir) }

// wants reports whether a piece of work is to be measured.
func (b *bench) wants(work string) bool { return b.only.MatchString(work) }

// path returns the name of a scratch file.
func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// A process is a finished command.
type process struct {
	output  []byte
	seconds float64 // of CPU time, user and system
	status  int
}

// command runs a program with its libraries held to one thread.
func command(name string, arguments ...string) (process, error) {
	cmd := exec.Command(name, arguments...)
	for _, variable := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"} {
		cmd.Env = append(cmd.Environ(), variable+"=1")
	}
	var messages bytes.Buffer
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if cmd.ProcessState == nil {
		return process{}, fmt.Errorf("%w: %w", errMissing, err)
	}
	p := process{output, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), cmd.ProcessState.ExitCode()}
	switch {
	case err == nil:
		return p, nil
	case bytes.Contains(messages.Bytes(), []byte("ModuleNotFoundError")):
		err = errMissing
	}
	return p, fmt.Errorf("%s: %w\n%s", filepath.Base(name), err, &messages)
}

// carlo runs the binary that CARLO names, or else one built from this tree. A failed verdict is
// no error: its status is 3.
func (b *bench) carlo(arguments ...string) (process, error) {
	if b.binary == "" {
		b.binary = b.path("carlo")
		if _, err := command("go", "build", "-tags", "netgo", "-o", b.binary, "github.com/carlo-mc/carlo/cmd/carlo"); err != nil {
			return process{}, err
		}
	}
	p, err := command(b.binary, arguments...)
	if p.status == 3 {
		err = nil
	}
	return p, err
}

// python runs a script of the peers folder, with the first of PYTHON's interpreters that has its
// modules. No one version of Python suits all the peers.
func (b *bench) python(script string, arguments ...string) (p process, err error) {
	for _, interpreter := range filepath.SplitList(cmp.Or(os.Getenv("PYTHON"), "python3")) {
		p, err = command(interpreter, append([]string{b.path(filepath.Join("peers", script))}, arguments...)...)
		if !errors.Is(err, errMissing) {
			break
		}
	}
	return p, err
}

// figures runs a script that times itself and prints one JSON object of numbers.
func (b *bench) figures(script string, arguments ...string) (map[string]float64, error) {
	p, err := b.python(script, arguments...)
	if err != nil {
		return nil, err
	}
	var figures map[string]float64
	err = json.Unmarshal(p.output, &figures)
	return figures, err
}

// seconds returns the least time that work takes, over as many runs as fit a fifth of a second.
// The peers' scripts keep their least time too.
func seconds(work func()) float64 {
	least := math.Inf(1)
	for start := time.Now(); math.IsInf(least, 1) || time.Since(start) < time.Second/5; {
		began := time.Now()
		work()
		least = min(least, time.Since(began).Seconds())
	}
	return least
}
