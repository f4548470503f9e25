// Growth lines with a bivariate normal population, written in the older syntax.
transformed data {
  int N = 30;
  int T = 5;
  real age[T] = {-14, -7, 0, 7, 14};
  real weight[N, T];
  for (n in 1:N) {
    real level = normal_rng(240, 14);
    real slope = normal_rng(6, 0.5);
    for (t in 1:T) weight[n, t] = normal_rng(level + slope * age[t], 6);
  }
}
parameters {
  vector[2] line[N];
  vector[2] centre;
  cov_matrix[2] spread;
  real<lower=0> precision;
}
model {
  precision ~ gamma(0.001, 0.001);
  centre ~ normal(0, 1000);
  spread ~ inv_wishart(3, [[200, 0], [0, 0.2]]);
  for (n in 1:N) {
    line[n] ~ multi_normal(centre, spread);
    for (t in 1:T) weight[n, t] ~ normal(line[n, 1] + line[n, 2] * age[t], pow(precision, -0.5));
  }
}
generated quantities {
  real at_birth;
  at_birth <- centre[1] - 22 * centre[2];
}
