// Carlo draws from distributions, estimates integrals and probabilities, and analyses Markov
// chains. Run carlo --help for its commands.
package main

import (
	"os"

	"github.com/carlo-mc/carlo/internal/cli"
)

func main() { os.Exit(cli.Main()) }
