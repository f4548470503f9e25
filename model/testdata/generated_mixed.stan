// Zero-inflated counts with correlated group effects, in the manner of generated code.
functions {
  matrix scaled_effects(matrix z, vector sd, matrix L) { return transpose(diag_pre_multiply(sd, L) * z); }
  real inflated_lpmf(int y, real eta, real phi, real zi) {
    if (y == 0) return log_sum_exp(bernoulli_lpmf(1 | zi), bernoulli_lpmf(0 | zi) + neg_binomial_2_log_lpmf(0 | eta, phi));
    return bernoulli_lpmf(0 | zi) + neg_binomial_2_log_lpmf(y | eta, phi);
  }
  real monotonic(vector scale, int i) { return i == 0 ? 0 : rows(scale) * sum(scale[1:i]); }
  real chunk_lpmf(array[] int y, int start, int end, vector mu, real phi, real zi) {
    real sum_of_terms = 0;
    for (n in start:end) sum_of_terms += inflated_lpmf(y[n - start + 1] | mu[n], phi, zi);
    return sum_of_terms;
  }
}
transformed data {
  int N = 400;
  int J = 20;
  matrix[N, 2] X = to_matrix(normal_rng(rep_vector(0, 2 * N), 1), N, 2);
  array[N] int group = discrete_range_rng(rep_array(1, N), J);
  array[N] int level = discrete_range_rng(rep_array(0, N), 3);
  array[N] int Y;
  for (n in 1:N) Y[n] = bernoulli_rng(0.8) * neg_binomial_2_log_rng(1 + 0.5 * X[n, 1] + 0.2 * level[n] + sin(group[n]) / 2, 4);
  matrix[N, 2] Xc;
  for (k in 1:2) Xc[:, k] = X[:, k] - mean(X[:, k]);
}
parameters {
  vector[2] b;
  real Intercept;
  real b_level;
  simplex[3] steps;
  real<lower=0> shape;
  real<lower=0, upper=1> zi;
  vector<lower=0>[2] sd_1;
  matrix[2, J] z_1;
  cholesky_factor_corr[2] L_1;
}
transformed parameters {
  matrix[J, 2] r_1 = scaled_effects(z_1, sd_1, L_1);
  real lprior = student_t_lpdf(Intercept | 3, 1, 2.5) + dirichlet_lpdf(steps | ones_vector(3));
  lprior += inv_gamma_lpdf(shape | 0.4, 0.3) + lkj_corr_cholesky_lpdf(L_1 | 1);
  lprior += student_t_lpdf(sd_1 | 3, 0, 2.5) - 2 * student_t_lccdf(0 | 3, 0, 2.5);
}
model {
  vector[N] mu = rep_vector(0.0, N);
  mu += Intercept + Xc * b;
  for (n in 1:N) mu[n] += b_level * monotonic(steps, level[n]) + r_1[group[n], 1] + r_1[group[n], 2] * X[n, 1];
  target += reduce_sum(chunk_lpmf, Y, 1, mu, shape, zi);
  target += lprior + std_normal_lpdf(to_vector(z_1));
}
generated quantities {
  corr_matrix[2] Cor_1 = multiply_lower_tri_self_transpose(L_1);
  vector<lower=-1, upper=1>[1] cor_1;
  for (k in 1:2) for (j in 1:k - 1) cor_1[choose(k - 1, 2) + j] = Cor_1[j, k];
}
