package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/carlo-mc/carlo/drawfile"
	"github.com/carlo-mc/carlo/draws"
	"github.com/carlo-mc/carlo/internal/cli/display"
)

// A drawsOutput is the -o of a command that makes a table of draws.
type drawsOutput struct {
	run drawfile.CmdStanInfo // for CmdStan's format; the seed is filled in

	c         *command
	variables []string
	inputs    []string
	format    drawfile.Format
	first     *output // the only file or, in CmdStan's format, nil
}

var errFormatAlone = badInput(errors.New("--format needs -o FILE, or -o - for standard output"))

// drawsFlags adds --variables to a command that is made withOutput.
func (c *command) drawsFlags() *drawsOutput {
	d := &drawsOutput{c: c}
	c.Flags().StringArrayVar(&d.variables, "variables", nil, "keep only these `NAMES`, as in 'mu,beta,theta[1,*]'")
	c.Flags().Lookup("output").Usage = "write the draws to `FILE`; - is standard output"
	c.Flags().Lookup("format").Usage = "the `FORMAT` of -o: csv, tsv, parquet, npy or cmdstan (default by its extension)"
	return d
}

// open refuses a bad output before the work starts. The inputs are the files that the command reads.
func (d *drawsOutput) open(inputs ...string) (err error) {
	c := d.c
	if c.output == "" {
		if c.format != "" {
			return errFormatAlone
		}
		return nil
	}
	if d.format, err = drawfile.ChooseFormat(c.format, c.output); err != nil {
		if slices.Contains([]string{".html", ".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(c.output))) && c.format == "" {
			return badInputf("-o writes draws; for a page use --report, and for pictures --figures")
		}
		return badInput(err)
	}
	if d.inputs = inputs; d.format != drawfile.CmdStan || c.output == "-" {
		if d.first, err = c.create(c.output, inputs...); err != nil {
			return err
		}
		return c.checkBinary(d.format)
	}
	// The number of chains is not known yet, so try the first name and let it go.
	_, err = c.create(chainPath(c.output, 0, 2), inputs...)
	c.discardOutputs()
	return err
}

// checkBinary keeps a format that is not text from a terminal.
func (c *command) checkBinary(format drawfile.Format) error {
	if (format == drawfile.Npy || format == drawfile.Parquet) && c.stdoutTaken && display.IsTerminal(c.OutOrStdout()) {
		return badInputf("%s is not text; write it to a file with -o", format)
	}
	return nil
}

// chainPath names the file of a chain as CmdStan does: fit.csv gives fit_1.csv, fit_2.csv and so
// on. A folder gets chain_1.csv and so on.
func chainPath(path string, chain, chains int) string {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		return filepath.Join(path, fmt.Sprintf("chain_%d.csv", chain+1))
	}
	if chains == 1 || err == nil && !info.Mode().IsRegular() {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s_%d%s", strings.TrimSuffix(path, extension), chain+1, extension)
}

// choose applies --variables. To refuse a wrong name before the work, call it on a table of no draws.
func (d *drawsOutput) choose(t *draws.Table) (*draws.Table, error) {
	var patterns []string
	for _, list := range d.variables {
		patterns = append(patterns, splitNames(list)...)
	}
	chosen, err := t.Select(patterns...)
	return chosen, badInput(err)
}

// splitNames splits a list at the commas that are outside brackets.
func splitNames(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '[', '(':
			depth++
		case ']', ')':
			depth--
		}
		return r == ',' && depth == 0
	})
}

// write writes the chosen variables, if there is an output. A failure to write them, as on a full
// disk, does not cost the result: that is still shown, and then the command fails.
func (d *drawsOutput) write(t *draws.Table) error {
	c := d.c
	t, err := d.choose(t)
	switch {
	case err != nil || c.output == "":
		return err
	case d.format == drawfile.CmdStan:
		err = d.writeChains(t)
	default:
		if err = drawfile.Write(d.first, t, drawfile.WriteOptions{Format: d.format, Threads: c.threads}); err == nil {
			err = d.first.close()
		}
	}
	if err != nil && !errors.Is(err, syscall.EPIPE) { // the reader of a closed pipe has all that it wants
		c.discardOutputs()
		c.unwritten = err
	}
	return nil
}

// writeChains writes CmdStan's format.
func (d *drawsOutput) writeChains(t *draws.Table) (err error) {
	c := d.c
	if c.features&withSeed != 0 {
		d.run.Seed = c.seed
	}
	if d.first != nil && t.Chains > 1 {
		return badInputf("CmdStan's format needs a file for each of the %d chains, so it cannot go to standard output", t.Chains)
	}
	for chain := range t.Chains {
		file := d.first
		if file == nil {
			if file, err = c.create(chainPath(c.output, chain, t.Chains), d.inputs...); err != nil {
				return err
			}
		}
		if err := drawfile.WriteCmdStan(file, t, chain, d.run); err != nil {
			return err
		}
		if err := file.close(); err != nil {
			return err
		}
	}
	if next := chainPath(c.output, t.Chains, 2); next != c.output && statInput(next) != nil {
		c.remarkf("Note: %s is from an earlier run, and was left as it is.", next)
	}
	return nil
}
