package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carlo-mc/carlo/internal/cli/display"
	"github.com/carlo-mc/carlo/internal/table"

	"github.com/carlo-mc/carlo/internal/cli/usage"
)

// countFlag adds a flag for a whole number of at least least, which may be written as 1e6.
func (c *command) countFlag(name, shorthand string, value, least int, help string) *int {
	c.Flags().VarP(usage.Count(&value, least), name, shorthand, help)
	return &value
}

// choiceFlag adds a flag that takes one of the choices, in any letter case. The help gets the list.
func (c *command) choiceFlag(name string, choices []string, help string) *string {
	var value string
	c.Flags().Var(usage.Choice(&value, choices), name, help+": "+display.OneOf(choices))
	// This fails only for a flag that is missing or is registered twice.
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	return &value
}

// tableFlags adds the flags that settle how a table is read.
func (c *command) tableFlags() *table.Options {
	var o table.Options
	c.Flags().StringVar(&o.Separator, "separator", "", "the `MARK` between the input's cells: a character, or comma, semicolon, tab or space")
	c.Flags().StringVar(&o.Decimal, "decimal", "", "the input's decimal `MARK`: point or comma")
	c.Flags().StringVar(&o.Encoding, "encoding", "", "the `NAME` of the input's encoding, such as windows-1252 (default UTF-8)")
	return &o
}

// given reports whether the user set the flag.
func (c *command) given(flag string) bool { return c.Flags().Changed(flag) }

// flagText returns the value of a flag that the command need not have.
func (c *command) flagText(name string) string {
	text, _ := c.Flags().GetString(name)
	return text
}

// allowOneOf makes the command refuse any two of the flags together.
func (c *command) allowOneOf(flags ...string) {
	c.PreRunE = func(*cobra.Command, []string) error {
		if given := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !c.given(flag) }); len(given) > 1 {
			return fmt.Errorf("give --%s or --%s, not both", given[0], given[1])
		}
		return nil
	}
}
