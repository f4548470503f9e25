// An N-mixture model: counts at sites whose true abundance is summed out, and then drawn.
transformed data {
  int R = 60;
  int V = 3;
  int K = 30;
  vector[R] x = to_vector(normal_rng(rep_vector(0, R), 1));
  array[R, V] int y;
  for (i in 1:R) y[i] = binomial_rng(rep_array(poisson_log_rng(1.2 + 0.4 * x[i]), V), 0.6);
}
parameters {
  vector[2] beta;
  real logit_p;
}
model {
  beta ~ normal(0, 2);
  logit_p ~ logistic(0, 1);
  for (i in 1:R) {
    int least = max(y[i]);
    vector[K - least + 1] lp;
    for (n in least:K)
      lp[n - least + 1] = poisson_log_lpmf(n | beta[1] + beta[2] * x[i]) + binomial_logit_lpmf(y[i] | n, logit_p);
    target += log_sum_exp(lp);
  }
}
generated quantities {
  int total = 0;
  real misfit = 0;
  for (i in 1:R) {
    vector[K + 1] lp = rep_vector(negative_infinity(), K + 1);
    for (n in max(y[i]):K)
      lp[n + 1] = poisson_log_lpmf(n | beta[1] + beta[2] * x[i]) + binomial_logit_lpmf(y[i] | n, logit_p);
    int n = categorical_rng(softmax(lp)) - 1;
    total += n;
    for (v in 1:V) misfit += square(binomial_rng(n, inv_logit(logit_p)) - y[i, v]);
  }
}
