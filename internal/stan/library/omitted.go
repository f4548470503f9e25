package library

// Omitted reports whether name is a function of Stan's that the library leaves out, and says why.
func Omitted(name string) (why string, ok bool) {
	for _, group := range omissions {
		for _, omitted := range group.names {
			if omitted == name {
				return group.why, true
			}
		}
	}
	return "", false
}

var omissions = []struct {
	why   string
	names []string
}{
	{"it needs complex numbers", []string{
		"arg", "complex_schur_decompose", "complex_schur_decompose_t", "complex_schur_decompose_u", "conj",
		"eigendecompose", "eigenvalues", "eigenvectors", "fft", "fft2", "get_imag", "get_real", "inv_fft", "inv_fft2",
		"norm", "polar", "proj", "to_complex",
	}},
	{"declare the latent values as parameters, and sample them in place of the Laplace approximation", []string{
		"generate_laplace_options",
		"laplace_latent_rng", "laplace_latent_tol_rng", "laplace_marginal", "laplace_marginal_tol",
		"laplace_latent_bernoulli_logit_rng", "laplace_latent_tol_bernoulli_logit_rng",
		"laplace_latent_neg_binomial_2_log_rng", "laplace_latent_tol_neg_binomial_2_log_rng",
		"laplace_latent_poisson_log_rng", "laplace_latent_tol_poisson_log_rng",
		"laplace_marginal_bernoulli_logit_lpmf", "laplace_marginal_tol_bernoulli_logit_lpmf",
		"laplace_marginal_neg_binomial_2_log_lpmf", "laplace_marginal_tol_neg_binomial_2_log_lpmf",
		"laplace_marginal_poisson_log_lpmf", "laplace_marginal_tol_poisson_log_lpmf",
	}},
}
