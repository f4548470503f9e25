package relax

import (
	"context"
	"math"
	"slices"

	"github.com/carlo-mc/carlo/internal/markov/sparse"
)

// Totals returns the expected total of a reward for each step, from each state until state 0, and
// a bound on its largest relative error. It stops at the tolerance, or when it expects not to reach
// that within so many sweeps, and is quickest when states lead to earlier ones.
//
// Each sweep adds a gain to the total and to the probability of having ended. What remains of the
// total lies between the least and the greatest ratio of those gains, times the probability of not
// having ended. The ratios agree once the chain has forgotten its start, however slowly it ends.
func Totals(ctx context.Context, m *sparse.Matrix, reward []float64, tolerance float64, most int) ([]float64, float64, error) {
	type gain struct{ total, ended, going float64 }
	n, exits := m.Len(), m.Exits()
	gains, totals := slices.Repeat([]gain{{going: 1}}, n), make([]float64, n)
	gains[0] = gain{ended: 1}
	const window = 16
	var ratios interval
	bound, earlier := math.Inf(1), math.Inf(1)
	for count := 1; count <= most && !(bound <= tolerance); count++ {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		ratios = emptyInterval()
		spreading := false // once it stops, the totals that are 0 will stay so
		for i := 1; i < n; i++ {
			var g gain
			if gains[i] = g; count == 1 {
				g.total = reward[i]
			}
			to, p := m.Row(i)
			for k, j := range to {
				next := &gains[j]
				g = gain{g.total + p[k]*next.total, g.ended + p[k]*next.ended, g.going + p[k]*next.going}
			}
			g = gain{g.total / exits[i], g.ended / exits[i], g.going / exits[i]}
			spreading = spreading || totals[i] == 0 && g.total > 0
			if gains[i], totals[i] = g, totals[i]+g.total; g.total > 0 || g.ended > 0 {
				ratios.include(min(g.total/g.ended, math.MaxFloat64))
			}
		}
		gains[0], bound = gain{}, 0
		ratios.low = min(ratios.low, ratios.high)
		for i, g := range gains {
			if scale := totals[i] + g.going*ratios.low; g.going > 0 && (spreading || scale > 0) {
				bound = max(bound, g.going*(ratios.high-ratios.low)/max(scale, negligible))
			}
		}
		if count%window == 0 {
			if !(bound*math.Pow(bound/earlier, float64(most-count)/window) <= tolerance) {
				break
			}
			earlier = bound
		}
	}
	for i, g := range gains {
		totals[i] += g.going * ratios.low
	}
	return totals, bound, nil
}
