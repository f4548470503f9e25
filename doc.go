// Package carlo is the root of a Monte Carlo toolkit. It holds no code; the work is in:
//
//   - [github.com/carlo-mc/carlo/dist]: distributions, inversion and rejection
//   - [github.com/carlo-mc/carlo/estimate]: integrals, expectations and rare events
//   - [github.com/carlo-mc/carlo/mcmc]: Metropolis–Hastings, Gibbs and NUTS
//   - [github.com/carlo-mc/carlo/markov]: finite Markov chains
//   - [github.com/carlo-mc/carlo/model]: formulas and Stan programs, for all of these
//   - [github.com/carlo-mc/carlo/diag]: summaries of draws, and the verdict
//   - [github.com/carlo-mc/carlo/plot] and [github.com/carlo-mc/carlo/report]: figures
package carlo
