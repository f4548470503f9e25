package diag

import "math"

// openingLength returns how many first draws to drop, if the chains begin far out and so inflate
// the sd. It is otherwise 0. Ranks hardly notice a short warm-up that was left in, however much it
// moves the mean.
func openingLength(values []float64, chains int, v Variable) (longest int) {
	const (
		fewest  = 3    // draws in a row, which independent draws never give
		margin  = 2    // times the farthest that any second half goes
		harmful = 0.05 // of the variance
	)
	n := len(values) / chains
	run := func(chain int, reach float64) (length int, squares float64) {
		for _, x := range values[chain*n:][:n/2] {
			if !(math.Abs(x-v.Median) > margin*reach) {
				break
			}
			length, squares = length+1, squares+(x-v.Median)/v.SD*(x-v.Median)/v.SD
		}
		return length, squares
	}
	// With heavy tails, one chain among several may begin in a long excursion by chance.
	needed := max(min(chains, 2), chains/4)
	check := func(reach float64) bool {
		far, total := 0, 0.0
		longest = 0
		for c := range chains {
			if length, squares := run(c, reach); length >= fewest {
				far, total, longest = far+1, total+squares, max(longest, length)
			}
		}
		return reach > 0 && far >= needed && total > harmful*float64(len(values))
	}
	if !check(min(v.Q95-v.Median, v.Median-v.Q5)) { // which spares nearly every variable the search
		return 0
	}
	reach := 0.0
	for c := range chains {
		low, high, _ := span(values[c*n+n/2 : (c+1)*n])
		reach = max(reach, high-v.Median, v.Median-low)
	}
	if !check(reach) {
		return 0
	}
	return longest
}
