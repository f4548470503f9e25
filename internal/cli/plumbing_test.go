package cli

import (
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/usage"
)

func TestSlurmLimitsThreads(t *testing.T) {
	for _, env := range []map[string]string{{"SLURM_CPUS_PER_TASK": "1", "SLURM_CPUS_ON_NODE": "64"}, {"SLURM_CPUS_ON_NODE": "1"}} {
		if n := allowedCPUs(func(name string) string { return env[name] }); n != 1 {
			t.Errorf("%v: %d threads", env, n)
		}
	}
}

// try runs a command that has every shared flag, and returns its status and standard output.
func try(ctx context.Context, run func(c *command, args []string) (*result, error), args ...string) (int, string) {
	root, c := Root(), newCommand(&cobra.Command{Use: "try", Args: usage.Arguments(0, -1, "")}, withSeed|withThreads|withOutput|withFormula)
	c.countFlag("points", "n", 1, 1, "")
	root.AddCommand(c.runs(func(_ context.Context, args []string) (*result, error) { return run(c, args) }))
	var stdout strings.Builder
	return execute(ctx, root, append([]string{"try"}, args...), &stdout, io.Discard), stdout.String()
}

func TestLeadingMinusIsAFormula(t *testing.T) {
	var got []string
	status, stdout := try(t.Context(), func(c *command, args []string) (*result, error) {
		got = append(args, c.output) //nolint:gocritic // the last is the value of -o
		return &result{json: struct{ X numbers }{numbers{1, math.NaN()}}}, nil
	}, "-x^2", "-n1e3", "-n*x", "-o", "-a", "-omega", "-n", "5", "-q", "-1", "--json", "--seed", "18446744073709551615")
	if want := []string{"-x^2", "-n*x", "-omega", "-1", "-a"}; status != 0 || !slices.Equal(got, want) {
		t.Errorf("status %d, got %q, want %q", status, got, want)
	}
	if !strings.HasPrefix(stdout, `{"X":[1,null],"seed":18446744073709551615,`) {
		t.Error(stdout)
	}
}

func TestOutputsAreWholeOrAbsent(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx    context.Context
		end    func() (*result, error)
		status int
		want   string
	}{
		{t.Context(), func() (*result, error) { return &result{}, nil }, statusOK, "new"},
		{t.Context(), func() (*result, error) { return nil, io.ErrUnexpectedEOF }, statusFailed, "old"},
		{t.Context(), func() (*result, error) { panic("a fault") }, statusFailed, "old"},
		{interrupted, func() (*result, error) { return nil, interrupted.Err() }, statusInterrupted, "old"},
		{interrupted, func() (*result, error) { return &result{}, nil }, statusInterrupted, "new"},
	} {
		path := filepath.Join(t.TempDir(), "out")
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _ := try(c.ctx, func(cmd *command, _ []string) (*result, error) {
			o, err := cmd.create(path)
			if err == nil {
				_, err = io.WriteString(o, "new")
			}
			if err != nil {
				t.Fatal(err)
			}
			return c.end()
		})
		got, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); status != c.status || string(got) != c.want || len(files) != 1 {
			t.Errorf("status %d with %q among %v, want %d with %q", status, got, files, c.status, c.want)
		}
	}
}
