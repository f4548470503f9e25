// Censored Weibull times with a gamma frailty for each group, and a Cox partial likelihood.
transformed data {
  int N = 200;
  int G = 10;
  matrix[N, 2] X = to_matrix(normal_rng(rep_vector(0, 2 * N), 1), N, 2);
  vector[N] t;
  array[N] int seen;
  for (i in 1:N) {
    real life = weibull_rng(1.5, exp(X[i] * [0.4, -0.3]'));
    seen[i] = life < 1.5;
    t[i] = fmin(life, 1.5);
  }
  array[N] int latest_first = sort_indices_desc(t);
}
parameters {
  real<lower=0> shape;
  real intercept;
  vector[2] beta;
  vector<lower=0>[G] frailty;
  vector[2] gamma;
}
model {
  shape ~ exponential(1);
  frailty ~ gamma(10, 10);
  for (i in 1:N) {
    real scale = exp(intercept + X[i] * beta) * frailty[1 + i % G]^(-1 / shape);
    if (seen[i]) t[i] ~ weibull(shape, scale);
    else target += weibull_lccdf(t[i] | shape, scale);
  }
  vector[N] risk = X[latest_first] * gamma;
  real at_risk = negative_infinity();
  for (i in 1:N) {
    at_risk = log_sum_exp(at_risk, risk[i]);
    if (seen[latest_first[i]]) target += risk[i] - at_risk;
  }
}
