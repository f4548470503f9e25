package cli

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/usage"
	"github.com/carlo-mc/carlo/internal/kernel"
)

type versionJSON struct {
	Version  string           `json:"version"`
	Go       string           `json:"go"`
	Backend  kernel.Backend   `json:"backend"`
	Backends []kernel.Backend `json:"backends"`
}

func versionCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:     "version",
		Short:   "Print the version and the back end",
		Example: "  carlo version\n  CARLO_BACKEND=portable carlo version --json",
		Args:    usage.Arguments(0, 0, ""),
	}, 0)
	return c.runs(func(context.Context, []string) (*result, error) {
		about := versionJSON{version(), runtime.Version(), kernel.Default(), kernel.Available()}
		return &result{json: about, print: printVersion, certain: true}, nil
	})
}

func printVersion(w io.Writer) {
	fmt.Fprintf(w, "carlo %s (%s, %s/%s), back end %s\n",
		version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Default())
}

// version returns the tag or commit that the Go toolchain recorded.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
