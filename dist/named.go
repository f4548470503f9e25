package dist

// These are shorthand for New, which also has the rarer families and other parameterisations.

// NewBernoulli returns the distribution that is 1 with probability theta, and else 0.
func NewBernoulli(theta float64) (*Univariate, error) { return New("bernoulli", theta) }

// NewBeta returns the distribution on [0, 1] with density ∝ x^(alpha − 1)·(1 − x)^(beta − 1).
func NewBeta(alpha, beta float64) (*Univariate, error) { return New("beta", alpha, beta) }

// NewBetaBinomial returns the binomial distribution whose chance is drawn from beta(alpha, beta).
func NewBetaBinomial(n, alpha, beta float64) (*Univariate, error) {
	return New("beta_binomial", n, alpha, beta)
}

// NewBinomial returns the distribution of the successes in n trials of chance theta.
func NewBinomial(n, theta float64) (*Univariate, error) { return New("binomial", n, theta) }

// NewCauchy returns the Cauchy distribution with median mu and quartiles mu ± sigma.
func NewCauchy(mu, sigma float64) (*Univariate, error) { return New("cauchy", mu, sigma) }

// NewChiSquare returns the χ² distribution with nu degrees of freedom.
func NewChiSquare(nu float64) (*Univariate, error) { return New("chi_square", nu) }

// NewDiscreteRange returns the uniform distribution on the whole numbers from lower to upper, both
// included.
func NewDiscreteRange(lower, upper float64) (*Univariate, error) {
	return New("discrete_range", lower, upper)
}

// NewDoubleExponential returns Laplace's distribution, with density ∝ exp(−|x − mu|/sigma).
func NewDoubleExponential(mu, sigma float64) (*Univariate, error) {
	return New("double_exponential", mu, sigma)
}

// NewExponential returns the distribution with density rate·exp(−rate·x), x ≥ 0.
func NewExponential(rate float64) (*Univariate, error) { return New("exponential", rate) }

// NewFrechet returns the distribution with CDF exp(−(x/sigma)^−alpha), x > 0.
func NewFrechet(alpha, sigma float64) (*Univariate, error) { return New("frechet", alpha, sigma) }

// NewGamma returns the distribution with density ∝ x^(shape − 1)·exp(−rate·x), x ≥ 0.
func NewGamma(shape, rate float64) (*Univariate, error) { return New("gamma", shape, rate) }

// NewGeometric returns the distribution of the failures before the first success of chance theta.
func NewGeometric(theta float64) (*Univariate, error) { return New("geometric", theta) }

// NewGumbel returns the distribution with CDF exp(−exp(−(x − mu)/beta)).
func NewGumbel(mu, beta float64) (*Univariate, error) { return New("gumbel", mu, beta) }

// NewHypergeometric returns the distribution of the successes in n draws without replacement from a
// successes and b failures.
func NewHypergeometric(n, a, b float64) (*Univariate, error) { return New("hypergeometric", n, a, b) }

// NewInvGamma returns the distribution with density ∝ x^(−shape − 1)·exp(−scale/x), x > 0.
func NewInvGamma(shape, scale float64) (*Univariate, error) { return New("inv_gamma", shape, scale) }

// NewInvGaussian returns the inverse Gaussian distribution with mean mu and shape lambda.
func NewInvGaussian(mu, lambda float64) (*Univariate, error) { return New("inv_gaussian", mu, lambda) }

// NewLogistic returns the distribution with CDF 1/(1 + exp(−(x − mu)/sigma)).
func NewLogistic(mu, sigma float64) (*Univariate, error) { return New("logistic", mu, sigma) }

// NewLogLogistic returns the distribution with CDF 1/(1 + (x/alpha)^−beta), x ≥ 0.
func NewLogLogistic(alpha, beta float64) (*Univariate, error) { return New("loglogistic", alpha, beta) }

// NewLogNormal returns the distribution whose log is normal(mu, sigma).
func NewLogNormal(mu, sigma float64) (*Univariate, error) { return New("lognormal", mu, sigma) }

// NewNegBinomial returns the Poisson distribution whose mean is drawn from gamma(alpha, beta).
func NewNegBinomial(alpha, beta float64) (*Univariate, error) {
	return New("neg_binomial", alpha, beta)
}

// NewNegBinomial2 returns the negative binomial distribution with mean mu and variance mu + mu²/phi.
func NewNegBinomial2(mu, phi float64) (*Univariate, error) { return New("neg_binomial_2", mu, phi) }

// NewNormal returns the normal distribution with mean mu and standard deviation sigma.
func NewNormal(mu, sigma float64) (*Univariate, error) { return New("normal", mu, sigma) }

// NewPareto returns the distribution with survival (least/x)^alpha, x ≥ least.
func NewPareto(least, alpha float64) (*Univariate, error) { return New("pareto", least, alpha) }

// NewPoisson returns the Poisson distribution with mean lambda.
func NewPoisson(lambda float64) (*Univariate, error) { return New("poisson", lambda) }

// NewRayleigh returns the distribution with survival exp(−x²/(2·sigma²)), x ≥ 0.
func NewRayleigh(sigma float64) (*Univariate, error) { return New("rayleigh", sigma) }

// NewSkewNormal returns the distribution with density ∝ φ(z)·Φ(alpha·z), where z = (x − xi)/omega.
func NewSkewNormal(xi, omega, alpha float64) (*Univariate, error) {
	return New("skew_normal", xi, omega, alpha)
}

// NewStudentT returns the t distribution with nu degrees of freedom, location mu and scale sigma.
func NewStudentT(nu, mu, sigma float64) (*Univariate, error) { return New("student_t", nu, mu, sigma) }

// NewTriangular returns the distribution whose density is a triangle.
func NewTriangular(lower, mode, upper float64) (*Univariate, error) {
	return New("triangular", lower, mode, upper)
}

// NewUniform returns the uniform distribution on [lower, upper].
func NewUniform(lower, upper float64) (*Univariate, error) { return New("uniform", lower, upper) }

// NewVonMises returns the distribution on [mu − π, mu + π] with density ∝ exp(kappa·cos(x − mu)).
func NewVonMises(mu, kappa float64) (*Univariate, error) { return New("von_mises", mu, kappa) }

// NewWeibull returns the distribution with survival exp(−(x/sigma)^alpha), x ≥ 0.
func NewWeibull(alpha, sigma float64) (*Univariate, error) { return New("weibull", alpha, sigma) }
