package drawfile

import (
	"slices"
	"strings"

	"github.com/carlo-mc/carlo/draws"
)

// stanSamplerColumns are in CmdStan's order.
var stanSamplerColumns = []string{draws.LogDensity, draws.Acceptance, draws.StepSize, draws.TreeDepth, draws.Leapfrogs, draws.Divergent, draws.Energy}

// samplerName returns the name here of what ArviZ, PyMC, NumPyro or Turing records of each step, or "".
func samplerName(name string) string {
	switch name {
	case "diverging", "numerical_error":
		return draws.Divergent
	case "lp":
		return draws.LogDensity
	case "acceptance_rate", "accept_prob":
		return draws.Acceptance
	case "step_size":
		return draws.StepSize
	case "tree_depth":
		return draws.TreeDepth
	case "n_steps", "num_steps":
		return draws.Leapfrogs
	case "energy", "hamiltonian_energy":
		return draws.Energy
	case "energy_error", "max_energy_error", "step_size_bar", "reached_max_treedepth", "index_in_trajectory", "largest_eigval",
		"smallest_eigval", "perf_counter_start", "perf_counter_diff", "process_time_diff", "potential_energy", "mean_accept_prob",
		"is_accept", "log_density", "nom_step_size", "hamiltonian_energy_error", "max_hamiltonian_energy_error":
		return name + "__"
	}
	return ""
}

// nameSamplerColumns gives Stan's names to another sampler's own columns. Its record of divergences
// shows that they are there: otherwise "energy" is a variable. Carlo's files and Stan's need none.
func (s *sheet) nameSamplerColumns() {
	j := s.find(draws.Divergent, chainColumn, "diverging", "numerical_error")
	if j < 0 || samplerName(s.columns[j].name) == "" || slices.ContainsFunc(s.columns[j].values, func(x float64) bool { return x != 0 && x != 1 }) {
		return
	}
	for j, c := range s.columns {
		if name := samplerName(c.name); name != "" {
			s.columns[j].name = name
		}
	}
}

// usualName undoes what ArviZ or a spreadsheet may have done to the name of a column.
func usualName(name string) string {
	lower := strings.ToLower(name)
	if slices.Contains(stanSamplerColumns, lower) {
		return lower
	}
	return untuple(name)
}

// untuple reads the names that ArviZ's InferenceData.to_dataframe gives: ('posterior', 'theta[0]', 'Choate')
// with the group first, or ('theta[0]', 'Choate') without it.
func untuple(name string) string {
	parts := strings.Split(name, "'")
	if len(parts) < 3 || parts[0] != "(" || !strings.HasSuffix(name, ")") {
		return name
	}
	switch group := parts[1]; {
	case strings.Contains(group, "[") || len(parts) < 5:
		return group
	case group == "posterior":
		return parts[3]
	case group != "sample_stats":
		return group + "." + parts[3]
	case samplerName(parts[3]) != "":
		return samplerName(parts[3])
	}
	return parts[3] + "__"
}

// bracketed turns CmdStan's theta.1.2 into theta[1,2], z.1.real into z[1].real, and the tuple
// element t.1:2.1 into t[1].2[1].
func bracketed(name string) string {
	if strings.ContainsAny(name, "[ (") {
		return name
	}
	slots := strings.Split(name, ":")
	for s, slot := range slots {
		parts := strings.Split(slot, ".")
		end := 1
		for end < len(parts) && strings.Trim(parts[end], "0123456789") == "" && parts[end] != "" {
			end++
		}
		if end > 1 {
			parts[end-1] = parts[0] + "[" + strings.Join(parts[1:end], ",") + "]"
		}
		slots[s] = strings.Join(parts[end-1:], ".")
	}
	return strings.Join(slots, ".")
}
