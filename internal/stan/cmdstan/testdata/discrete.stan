// Discrete families, and linear models.
functions {
#include mix.stanfunctions
}
data {
  int k;
}
transformed data {
  matrix[3, 3] D = [[1, 0, 2.5], [0, 0, -1], [3, 0.5, 0]];
}
parameters {
  real w; // the derivative by w is s itself, constants included
  real a;
  real b;
  real<lower=0> p;
  real<lower=0> q;
  real<lower=0> r;
  real<lower=0, upper=1> u;
  real<lower=0, upper=1> v;
  vector[3] x;
  vector[3] y;
  matrix[3, 3] A;
  matrix[3, 2] B;
}
model {
  real s = 0;
  vector[3] cuts = cumulative_sum([b, p, q]');
  if (k == 1) s = bernoulli_lpmf(0 | u);
  if (k == 2) s = bernoulli_cdf(0 | u);
  if (k == 3) s = bernoulli_lcdf(0 | u);
  if (k == 4) s = bernoulli_lccdf(0 | u);
  if (k == 5) s = bernoulli_logit_lpmf({0, 1, 1} | x);
  if (k == 6) s = binomial_lpmf({2, 0, 5} | 7, u);
  if (k == 7) s = binomial_cdf({2, 0, 5} | 7, u);
  if (k == 8) s = binomial_lcdf({2, 0, 5} | 7, u);
  if (k == 9) s = binomial_lccdf({2, 0, 5} | 7, u);
  if (k == 10) s = binomial_logit_lpmf(3 | {3, 4, 9}, x);
  if (k == 11) s = beta_binomial_lpmf(2 | 7, p, q);
  if (k == 12) s = beta_binomial_cdf(2 | 7, p, q);
  if (k == 13) s = beta_binomial_lcdf(2 | 7, p, q);
  if (k == 14) s = beta_binomial_lccdf(2 | 7, p, q);
  if (k == 15) s = beta_neg_binomial_lpmf(2 | p, q + 2, r);
  if (k == 16) s = beta_neg_binomial_cdf(2 | p, q + 2, r); // by differences
  if (k == 17) s = beta_neg_binomial_lcdf(2 | p, q + 2, r); // by differences
  if (k == 18) s = beta_neg_binomial_lccdf(2 | p, q + 2, r); // by differences
  if (k == 19) s = neg_binomial_lpmf({0, 4} | p, q);
  if (k == 20) s = neg_binomial_cdf({0, 4} | p, q);
  if (k == 21) s = neg_binomial_lcdf({0, 4} | p, q);
  if (k == 22) s = neg_binomial_lccdf({0, 4} | p, q);
  if (k == 23) s = neg_binomial_2_lpmf({0, 4} | p, q);
  if (k == 24) s = neg_binomial_2_cdf({0, 4} | p, q);
  if (k == 25) s = neg_binomial_2_lcdf({0, 4} | p, q);
  if (k == 26) s = neg_binomial_2_lccdf({0, 4} | p, q);
  if (k == 27) s = neg_binomial_2_log_lpmf({0, 4, 1} | x, q);
  if (k == 28) s = poisson_lpmf({0, 3} | p);
  if (k == 29) s = poisson_cdf({0, 3} | p);
  if (k == 30) s = poisson_lcdf({0, 3} | p);
  if (k == 31) s = poisson_lccdf({0, 3} | p);
  if (k == 32) s = poisson_log_lpmf({0, 3, 1} | x);
  if (k == 33) s = discrete_range_lpmf(3 | 1, 7);
  if (k == 34) s = discrete_range_cdf(3 | 1, 7);
  if (k == 35) s = discrete_range_lcdf(3 | 1, 7);
  if (k == 36) s = discrete_range_lccdf(3 | 1, 7);
  if (k == 37) s = hypergeometric_lpmf(2 | 5, 4, 6);
  if (k == 38) s = yule_simon_lpmf(3 | p);
  if (k == 39) s = yule_simon_cdf(3 | p);
  if (k == 40) s = yule_simon_lcdf(3 | p);
  if (k == 41) s = yule_simon_lccdf(3 | p);
  if (k == 42) s = categorical_lpmf({1, 3, 3} | softmax(x));
  if (k == 43) s = categorical_logit_lpmf({2, 1} | x);
  if (k == 44) s = multinomial_lpmf({2, 0, 5} | softmax(x));
  if (k == 45) s = multinomial_logit_lpmf({2, 0, 5} | x);
  if (k == 46) s = dirichlet_multinomial_lpmf({2, 0, 5} | exp(x));
  if (k == 47) s = ordered_logistic_lpmf({1, 2, 4} | x, cuts);
  if (k == 48) s = ordered_logistic_lpmf({3, 2, 4} | x, {cuts, cuts + a, cuts * 2});
  if (k == 49) s = ordered_probit_lpmf({1, 3, 4} | x, cuts); // by differences
  if (k == 50) s = ordered_probit_lpmf(2 | a, cuts); // by differences
  if (k == 51) s = normal_id_glm_lpdf(y | D, a, x, p);
  if (k == 52) s = normal_id_glm_lpdf(b | A, y, x, exp(y));
  if (k == 53) s = normal_id_glm_lpdf(y | D[1], a, x, p);
  if (k == 54) s = bernoulli_logit_glm_lpmf({0, 1, 1} | D, a, x);
  if (k == 55) s = binomial_logit_glm_lpmf({0, 3, 1} | {4, 4, 1}, D, y, x);
  if (k == 56) s = poisson_log_glm_lpmf({0, 3, 1} | A, a, x);
  if (k == 57) s = neg_binomial_2_log_glm_lpmf({0, 3, 1} | D, a, x, p);
  if (k == 58) s = categorical_logit_glm_lpmf({2, 1, 2} | D, y[1:2], B);
  if (k == 59) s = categorical_logit_glm_lpmf({2, 1} | D[1], y, A);
  if (k == 60) s = ordered_logistic_glm_lpmf({1, 4, 2} | D, x, cuts);
  target += w * s;
}
