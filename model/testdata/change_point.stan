// A change in a Poisson rate at an unknown year, and a broken stick at an unknown knot.
transformed data {
  int T = 80;
  array[T] int count;
  vector[T] y;
  for (t in 1:T) {
    count[t] = poisson_rng(t < 30 ? 3 : 1);
    y[t] = normal_rng(t < 50 ? 0.1 * (t - 50) : -0.2 * (t - 50), 0.5);
  }
}
parameters {
  real<lower=0> early, late, sigma;
  real<lower=10, upper=70> knot;
  vector[2] slope;
}
transformed parameters {
  vector[T] lp = rep_vector(-log(T), T);
  for (s in 1:T) for (t in 1:T) lp[s] += poisson_lpmf(count[t] | t < s ? early : late);
}
model {
  {early, late, sigma} ~ exponential(0.5);
  slope ~ normal(0, 1);
  target += log_sum_exp(lp);
  for (t in 1:T) y[t] ~ normal(slope[1 + (t > knot)] * (t - knot), sigma);
}
generated quantities {
  int<lower=1, upper=T> change = categorical_logit_rng(lp);
}
