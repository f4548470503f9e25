package drawfile

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/carlo-mc/carlo/draws"
)

// CmdStanInfo is what CmdStan's format records besides the draws. The zero value will do.
type CmdStanInfo struct {
	Model  string
	Seed   uint64
	Warmup int // written as at least 1, since cmdstanpy refuses 0
}

// WriteCmdStan writes one chain, counting from 0, as CmdStan's CSV, which cmdstanpy, cmdstanr and
// rstan read. Names are made legal in Stan. The metric and the timings that those readers demand
// are placeholders.
func WriteCmdStan(w io.Writer, t *draws.Table, chain int, info CmdStanInfo) error {
	if err := t.Check(); err != nil {
		return err
	}
	if chain < 0 || chain >= t.Chains {
		return fmt.Errorf("there is no chain %d among %d", chain, t.Chains)
	}
	variables, err := distinct(t.Variables)
	if err != nil {
		return err
	}
	names, values := split(append(stanSampler(t), stanVariables(variables)...))
	for j := range values {
		values[j] = t.Chain(values[j], chain)
	}
	algorithm, adaptation := "fixed_param", ""
	if step := t.Values(draws.StepSize); step != nil && t.Values(draws.TreeDepth) != nil && t.Values(draws.Divergent) != nil {
		algorithm = fmt.Sprintf("hmc\n# engine = nuts\n# max_depth = %.0f\n# metric = diag_e", max(10, slices.Max(t.Values(draws.TreeDepth))))
		adaptation = fmt.Sprintf("# Adaptation terminated\n# Step size = %v\n# Diagonal elements of inverse mass matrix:\n# 1%s\n",
			t.Chain(step, chain)[0], strings.Repeat(", 1", max(0, len(variables)-1)))
	}
	text := newTextWriter(w, names, ',', 1)
	text.text = fmt.Appendf(nil, cmdStanSettings+"%s%s",
		identifier(cmp.Or(info.Model, "carlo")), t.Draws, max(1, info.Warmup), algorithm, chain+1, info.Seed, text.text, adaptation)
	if err := text.Write(values); err != nil {
		return err
	}
	text.text = append(text.text, cmdStanTiming...)
	return text.Close()
}

const cmdStanSettings = `# stan_version_major = 2
# stan_version_minor = 39
# stan_version_patch = 0
# ` + versionKey + ` = ` + version + `
# model = %s_model
# method = sample
# num_samples = %d
# num_warmup = %d
# save_warmup = 0
# thin = 1
# algorithm = %s
# id = %d
# seed = %d
`

const cmdStanTiming = "# \n#  Elapsed Time: 0 seconds (Warm-up)\n#                0 seconds (Sampling)\n" +
	"#                0 seconds (Total)\n# \n"

// stanSampler returns the sampler columns in CmdStan's order. Its readers need lp__.
func stanSampler(t *draws.Table) []draws.Column {
	columns := slices.Clone(t.Sampler)
	if t.Values(draws.LogDensity) == nil {
		columns = append(columns, draws.Column{Name: draws.LogDensity, Values: make([]float64, t.Chains*t.Draws)})
	}
	slices.SortStableFunc(columns, func(a, b draws.Column) int {
		return cmp.Compare(uint(slices.Index(stanSamplerColumns, a.Name)), uint(slices.Index(stanSamplerColumns, b.Name))) // others last
	})
	return columns
}

// An element is a variable with its indices, the last first.
type element struct {
	draws.Column
	reversed []int
}

// stanVariables renames beta[1,2] to beta.1.2, and orders each array with its first index fastest,
// as Stan's readers assume. The elements of an incomplete array become scalars, as beta_1_2.
func stanVariables(variables []draws.Column) []draws.Column {
	var arrays []string
	elements := map[string][]element{}
	for _, v := range variables {
		array, indices := splitIndices(v.Name)
		if elements[array] == nil {
			arrays = append(arrays, array)
		}
		slices.Reverse(indices)
		elements[array] = append(elements[array], element{v, indices})
	}
	taken := map[string]bool{}
	unique := func(name string) string {
		legal := identifier(name)
		for i := 2; taken[legal] || legal != name && elements[legal] != nil; i++ {
			legal = identifier(name) + "_" + strconv.Itoa(i)
		}
		taken[legal] = true
		return legal
	}
	var columns []draws.Column
	for _, array := range arrays {
		members, name := elements[array], ""
		slices.SortStableFunc(members, func(a, b element) int { return slices.Compare(a.reversed, b.reversed) })
		if isComplete(members) {
			name = unique(array)
		}
		for _, e := range members {
			if name == "" {
				columns = append(columns, draws.Column{Name: unique(e.Name), Values: e.Values})
				continue
			}
			e.Name = name
			for _, index := range slices.Backward(e.reversed) {
				e.Name += "." + strconv.Itoa(index)
			}
			columns = append(columns, e.Column)
		}
	}
	return columns
}

// splitIndices takes beta[1,2] apart. Any other kind of name comes back whole.
func splitIndices(name string) (array string, indices []int) {
	array, list, _ := strings.Cut(name, "[")
	list, closed := strings.CutSuffix(list, "]")
	for text := range strings.SplitSeq(list, ",") {
		index, err := strconv.Atoi(text)
		if !closed || err != nil || index < 1 || array != identifier(array) {
			return name, nil
		}
		indices = append(indices, index)
	}
	return array, indices
}

// isComplete reports whether sorted, distinct elements fill the array that the last one ends.
func isComplete(members []element) bool {
	sizes, count := members[len(members)-1].reversed, 1.0
	for _, size := range sizes {
		count *= float64(size)
	}
	return count == float64(len(members)) && !slices.ContainsFunc(members, func(e element) bool {
		return !slices.EqualFunc(e.reversed, sizes, func(index, size int) bool { return index <= size })
	})
}

// identifier makes a name legal in Stan, as x_y for "x + y".
func identifier(name string) string {
	isLetter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	words := strings.FieldsFunc(name, func(r rune) bool { return !isLetter(r) && r != '_' && (r < '0' || r > '9') })
	if name = strings.Join(words, "_"); name == "" || !isLetter(rune(name[0])) {
		return "v" + name
	}
	return name
}
