// Densities of vectors, matrices and series.
functions {
#include mix.stanfunctions
}
data {
  int k;
}
transformed data {
  matrix[2, 4] D = [[1, 0, 2.5, -1], [0.2, -3, -1, 0.4]];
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
  cholesky_factor_corr[3] C;
}
model {
  real s = 0;
  matrix[3, 3] S = add_diag(tcrossprod(A), p);
  matrix[3, 3] W = add_diag(tcrossprod(B), r);
  matrix[3, 3] L = cholesky_decompose(S);
  matrix[3, 3] P;
  for (i in 1:3) P[i] = softmax(A[i]')';
  if (k == 1) s = multi_normal_lpdf(x | y, S);
  if (k == 2) s = multi_normal_lpdf({x', y'} | A[1], S);
  if (k == 3) s = multi_normal_cholesky_lpdf({x, y} | {y, -x}, L);
  if (k == 4) s = multi_normal_prec_lpdf({x, -x} | y, S);
  if (k == 5) s = multi_student_t_lpdf({x, -x} | q, y, S);
  if (k == 6) s = multi_student_t_cholesky_lpdf(x | q, y, L);
  if (k == 7) s = multi_gp_lpdf(B' | S, [q, r]');
  if (k == 8) s = multi_gp_cholesky_lpdf(B' | L, [q, r]');
  if (k == 9) s = wishart_lpdf(W | 2 + q, S);
  if (k == 10) s = inv_wishart_lpdf(W | 2 + q, S);
  if (k == 11) s = wishart_cholesky_lpdf(cholesky_decompose(W) | 2 + q, L);
  if (k == 12) s = inv_wishart_cholesky_lpdf(cholesky_decompose(W) | 2 + q, L);
  if (k == 13) s = lkj_corr_lpdf(tcrossprod(C) | q);
  if (k == 14) s = lkj_corr_cholesky_lpdf(C | q);
  if (k == 15) s = lkj_corr_cholesky_lpdf(C | 2.5);
  if (k == 16) s = lkj_cov_lpdf(S | x, exp(y), q);
  if (k == 17) s = dirichlet_lpdf(softmax(x) | exp(y));
  if (k == 18) s = dirichlet_lpdf({softmax(x), softmax(y)} | [p, q, r]');
  if (k == 19) s = mix(hmm_marginal(append_col(A, B), P, softmax(x)));
  if (k == 20) s = mix(hmm_marginal(to_matrix(y), P, softmax(x)));
  if (k == 21) s = mix(hmm_hidden_state_prob(D, [[0.3, 0.7], [0.9, 0.1]], [0.4, 0.6]'));
  if (k == 22) s = gaussian_dlm_obs_lpdf(B' | B, A, [q, r]', W, x, S);
  if (k == 23) s = gaussian_dlm_obs_lpdf(D | B, A, S[1:2, 1:2], W, x, S);
  target += w * s;
}
