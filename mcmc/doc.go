// Package mcmc draws from a distribution by Markov chain Monte Carlo.
package mcmc
