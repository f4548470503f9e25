// Conway-Maxwell-Poisson counts, whose normalising series runs until it converges.
functions {
  real log_normaliser(real log_rate, real nu) {
    real total = 0;
    real term = 0;
    int k = 0;
    while (term > total - 25 && k < 300) {
      k += 1;
      term += log_rate - nu * log(k);
      total = log_sum_exp(total, term);
    }
    return total;
  }
  int positive_count_rng(real rate) {
    int y = 0;
    while (y == 0) y = poisson_rng(rate);
    return y;
  }
}
transformed data {
  int N = 60;
  vector[N] x = to_vector(uniform_rng(rep_vector(-1, N), 1));
  array[N] int y = poisson_log_rng(1 + 0.5 * x);
}
parameters {
  vector[2] beta;
  real<lower=0.5> nu;
}
model {
  beta ~ normal(0, 1);
  nu ~ lognormal(0, 0.5);
  for (n in 1:N) {
    real log_rate = beta[1] + beta[2] * x[n];
    target += y[n] * log_rate - nu * lgamma(y[n] + 1) - log_normaliser(log_rate, nu);
  }
}
generated quantities {
  array[N] int again;
  for (n in 1:N) again[n] = positive_count_rng(exp((beta[1] + beta[2] * x[n]) / nu));
}
