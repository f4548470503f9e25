// Package cli is the command line: flags in, a library call, output.
package cli

import "github.com/spf13/cobra"

// Main runs the command line of the process and returns its exit status.
func Main() int {
	root := &cobra.Command{Use: "carlo", Short: "A Monte Carlo toolkit"}
	if root.Execute() != nil {
		return 2
	}
	return 0
}
