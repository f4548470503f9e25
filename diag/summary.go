// Package diag summarises draws and judges whether they can be trusted.
package diag

// A Summary describes a table of draws.
type Summary struct {
	Chains, Draws int // Draws counts those of one chain
	Variables     []Variable
	Acceptance    float64 // the mean acceptance probability, or NaN if it was not recorded
	Divergences   int     // or -1 if they were not recorded
	Verdict       Verdict
}

// A Variable describes the draws of one scalar. What is undefined, such as the effective sample
// size of a constant, is NaN.
type Variable struct {
	Name             string
	Mean, SD         float64
	MCSEMean, MCSESD float64 // the Monte Carlo standard errors of Mean and SD
	Q5, Median, Q95  float64
	ESSBulk, ESSTail float64 // effective sample sizes
	RHat             float64
}

// Settings adjust [Summarise]. The zero value is ready for use.
type Settings struct {
	Threads int // 0 means one
}
