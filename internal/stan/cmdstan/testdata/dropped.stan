// The terms that ~ drops, with each argument in turn as the one that is not data.
functions {
  real own_lpdf(real y, real s) {
    real local = 2;
    return normal_lupdf(y | 0, s) + cauchy_lupdf(y | 0, local) + logistic_lupdf(s | 0, 3);
  }
  void prior_lp(real y, real s) { y ~ normal(0, s); }
  real twice(real x) { return 2 * x; }
  real part_lpmf(array[] int n, int from, int to, real rate, real s) {
    return poisson_lupmf(n | rate) + normal_lupdf(rate | 0, s);
  }
}
data {
  int k;
}
transformed data {
  vector[2] D = [0.5, -1.2]';
  vector[2] E = [1.4, 2.3]';
  vector[2] F = [0.2, 0.7]';
  array[2] int n = {3, 4};
  matrix[2, 2] X = [[1, 0.3], [-0.6, 0.8]];
  matrix[2, 2] S = [[2, 0.5], [0.5, 1.5]];
  matrix[2, 2] L = cholesky_decompose(S);
}
parameters {
  real a;
  real<lower=0> p;
  real<lower=0, upper=1> u;
  vector[2] x;
}
transformed parameters {
  real t = 2;
}
model {
  if (k == 1) { a ~ std_normal(); }
  if (k == 2) { a ~ normal(0.3, 2.6); D ~ normal(a, 2.6); D ~ normal(0.3, p); }
  if (k == 3) { a ~ skew_normal(0.3, 2.6, 0.7); D ~ skew_normal(a, 2.6, 0.7); D ~ skew_normal(0.3, p, 0.7); D ~ skew_normal(0.3, 2.6, a); }
  if (k == 4) { a ~ exp_mod_normal(0.3, 2.6, 0.8); D ~ exp_mod_normal(a, 2.6, 0.8); D ~ exp_mod_normal(0.3, p, 0.8); D ~ exp_mod_normal(0.3, 2.6, p); }
  if (k == 5) { p ~ lognormal(0.3, 2.6); E ~ lognormal(a, 2.6); E ~ lognormal(0.3, p); }
  if (k == 6) { a ~ student_t(1.7, -0.4, 0.8); D ~ student_t(p, -0.4, 0.8); D ~ student_t(1.7, a, 0.8); D ~ student_t(1.7, -0.4, p); }
  if (k == 7) { a ~ cauchy(0.3, 2.6); D ~ cauchy(a, 2.6); D ~ cauchy(0.3, p); }
  if (k == 8) { a ~ double_exponential(0.3, 2.6); D ~ double_exponential(a, 2.6); D ~ double_exponential(0.3, p); }
  if (k == 9) { a ~ skew_double_exponential(0.3, 2.6, 0.35); D ~ skew_double_exponential(a, 2.6, 0.35); D ~ skew_double_exponential(0.3, p, 0.35); D ~ skew_double_exponential(0.3, 2.6, u); }
  if (k == 10) { a ~ logistic(0.3, 2.6); D ~ logistic(a, 2.6); D ~ logistic(0.3, p); }
  if (k == 11) { a ~ gumbel(0.3, 2.6); D ~ gumbel(a, 2.6); D ~ gumbel(0.3, p); }
  if (k == 12) { u ~ uniform(-0.7, 2.5); F ~ uniform(-p, 2.5); F ~ uniform(-0.7, 1 + p); }
  if (k == 13) { a ~ von_mises(0.3, 2.6); D ~ von_mises(a, 2.6); D ~ von_mises(0.3, p); }
  if (k == 14) { u ~ beta(1.7, 2.6); F ~ beta(p, 2.6); F ~ beta(1.7, p); }
  if (k == 15) { u ~ beta_proportion(0.3, 2.6); F ~ beta_proportion(u, 2.6); F ~ beta_proportion(0.3, p); }
  if (k == 16) { p ~ exponential(1.7); E ~ exponential(p); }
  if (k == 17) { p ~ gamma(1.7, 2.6); E ~ gamma(p, 2.6); E ~ gamma(1.7, p); }
  if (k == 18) { p ~ inv_gamma(1.7, 2.6); E ~ inv_gamma(p, 2.6); E ~ inv_gamma(1.7, p); }
  if (k == 19) { p ~ chi_square(1.7); E ~ chi_square(p); }
  if (k == 20) { p ~ inv_chi_square(1.7); E ~ inv_chi_square(p); }
  if (k == 21) { p ~ scaled_inv_chi_square(1.7, 2.6); E ~ scaled_inv_chi_square(p, 2.6); E ~ scaled_inv_chi_square(1.7, p); }
  if (k == 22) { p ~ weibull(1.7, 2.6); E ~ weibull(p, 2.6); E ~ weibull(1.7, p); }
  if (k == 23) { p ~ frechet(1.7, 2.6); E ~ frechet(p, 2.6); E ~ frechet(1.7, p); }
  if (k == 24) { p ~ loglogistic(1.7, 2.6); E ~ loglogistic(p, 2.6); E ~ loglogistic(1.7, p); }
  if (k == 25) { p ~ rayleigh(1.7); E ~ rayleigh(p); }
  if (k == 26) { 1 + p ~ pareto(0.3, 2.6); E + 1 ~ pareto(u, 2.6); E + 1 ~ pareto(0.3, p); }
  if (k == 27) { p ~ pareto_type_2(-0.7, 2.6, 0.8); E ~ pareto_type_2(-p, 2.6, 0.8); E ~ pareto_type_2(-0.7, p, 0.8); E ~ pareto_type_2(-0.7, 2.6, p); }
  if (k == 28) { {1, 0} ~ bernoulli(u); }
  if (k == 29) { {1, 0} ~ bernoulli_logit(a); }
  if (k == 30) { n ~ poisson(p); }
  if (k == 31) { n ~ poisson_log(a); }
  if (k == 32) { n ~ beta_neg_binomial(p, 2.6, 0.8); n ~ beta_neg_binomial(1.7, p, 0.8); n ~ beta_neg_binomial(1.7, 2.6, p); }
  if (k == 33) { n ~ binomial(9, u); }
  if (k == 34) { n ~ binomial_logit(9, a); }
  if (k == 35) { n ~ beta_binomial(9, p, 0.8); n ~ beta_binomial(9, 2.6, p); }
  if (k == 36) { n ~ neg_binomial(p, 2.6); n ~ neg_binomial(1.7, p); }
  if (k == 37) { n ~ neg_binomial_2(p, 2.6); n ~ neg_binomial_2(1.7, p); }
  if (k == 38) { n ~ neg_binomial_2_log(a, 2.6); n ~ neg_binomial_2_log(0.3, p); }
  if (k == 39) { n ~ yule_simon(p); }
  if (k == 40) { D ~ normal(0, E); n ~ poisson(2); n ~ discrete_range(0, 9); D ~ normal(a, E); 1 ~ normal(x, 2); }
  if (k == 41) { D ~ normal_id_glm(X, a, D, 2); D ~ normal_id_glm(X, 1, D, p); D ~ normal_id_glm(X[1], 1, x, E); }
  if (k == 42) { n ~ poisson_log_glm(X, a, D); 2 ~ poisson_log_glm(X, a, D); n ~ binomial_logit_glm({5, 6}, X, 1, x); {0, 1} ~ bernoulli_logit_glm(X, 1, x); }
  if (k == 43) { n ~ neg_binomial_2_log_glm(X, a, D, 2.5); n ~ neg_binomial_2_log_glm(X, 1, D, p); }
  if (k == 44) { x ~ multi_normal(D, S); {D, E} ~ multi_normal(D, p * S); {D, E} ~ multi_normal_prec(x, S); D ~ multi_normal_prec(E, p * S); }
  if (k == 45) { x ~ multi_normal_cholesky(D, L); {D, E} ~ multi_normal_cholesky(x, L); D ~ multi_normal_cholesky(E, p * L); }
  if (k == 46) { {D, E} ~ multi_student_t(3, x, S); D ~ multi_student_t(p, E, S); D ~ multi_student_t(3, E, p * S); }
  if (k == 47) { x ~ multi_student_t_cholesky(3, D, L); D ~ multi_student_t_cholesky(p, E, L); D ~ multi_student_t_cholesky(3, E, p * L); } // by differences
  if (k == 48) { a * X ~ multi_gp(S, E); X ~ multi_gp(p * S, E); X ~ multi_gp_cholesky(L, p * E); }
  if (k == 49) { X ~ gaussian_dlm_obs(X, X, p * S, S, D, S); }
  if (k == 50) { p * S ~ wishart(4.5, S); S ~ wishart(2 + p, X * X'); S ~ wishart(4.5, p * S); }
  if (k == 51) { p * S ~ inv_wishart(4.5, S); S ~ inv_wishart(2 + p, X * X'); S ~ inv_wishart(4.5, p * S); }
  if (k == 52) { p * L ~ wishart_cholesky(4.5, L); L ~ wishart_cholesky(2 + p, L); L ~ inv_wishart_cholesky(4.5, p * L); }
  if (k == 53) { [[1, u], [u, 1]] ~ lkj_corr(2.5); [[1, 0.2], [0.2, 1]] ~ lkj_corr(p); [[1, 0], [u, sqrt(1 - u^2)]] ~ lkj_corr_cholesky(1); p * S ~ lkj_cov(D, E, 2); }
  if (k == 54) { softmax(x) ~ dirichlet(E); softmax(D) ~ dirichlet(p * E); n ~ dirichlet_multinomial(p * E); }
  if (k == 55) { n ~ multinomial(softmax(x)); n ~ multinomial_logit(x); 2 ~ categorical(softmax(x)); 2 ~ categorical_logit(x); 2 ~ ordered_logistic(a, F); }
  if (k == 56) { 2 ~ ordered_probit(0.5, F); 2 ~ ordered_logistic(0.5, F); 2 ~ categorical(softmax(D)); a ~ std_normal(); }
  if (k == 57) { if (a > 0) a ~ normal(0, 1); else a ~ normal(0, 3); }
  if (k == 58) { a ~ normal(0, a > 0 ? 1.0 : 3.0); 1 ~ normal(D[1 + (a > 0)], 2); }
  if (k == 59) { real s = 2; int i = 3; a ~ normal(0, s); a ~ normal(0, i); a ~ normal(0, t); a ~ normal(0, 1.5 * rows(x)); }
  if (k == 60) { for (e in E) a ~ normal(0, e); for (e in exp(x)) a ~ normal(0, e); }
  if (k == 61) { a ~ own(2); 1 ~ own(p); 1 ~ own(2); target += own_lpdf(a | 2) + own_lupdf(a | 3); }
  if (k == 62) { prior_lp(a, 2); prior_lp(1, 2); a ~ normal(0, twice(2)); a ~ normal(0, twice(p)); a ~ normal(0, {2, p}[1]); }
  if (k == 63) { target += log_mix(u, normal_lupdf(a | 0, 1), normal_lupdf(a | 0, 5)); }
  if (k == 64) { target += reduce_sum(part_lupmf, n, 1, p, 2) + reduce_sum(part_lpmf, n, 1, p, 3); }
  if (k == 65) { a ~ normal(0, 2) T[-3, ]; 1 ~ normal(0, 2) T[-p, ]; n ~ poisson(p) T[1, 9]; }
}
