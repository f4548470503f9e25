package cli

import "github.com/carlo-mc/carlo/internal/table"

// tableFlags adds the flags that settle how a table is read.
func (c *command) tableFlags() *table.Options {
	var o table.Options
	c.Flags().StringVar(&o.Separator, "separator", "", "the `MARK` between the input's cells: a character, or comma, semicolon, tab or space")
	c.Flags().StringVar(&o.Decimal, "decimal", "", "the input's decimal `MARK`: point or comma")
	c.Flags().StringVar(&o.Encoding, "encoding", "", "the `NAME` of the input's encoding, such as windows-1252 (default UTF-8)")
	return &o
}
