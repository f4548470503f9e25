// Factorisations, solves and covariance kernels. G and H are large enough for routines.
functions {
#include mix.stanfunctions
}
data {
  int k;
}
transformed data {
  array[4] real t = {0.1, 0.7, -1.2, 2};
  vector[3] d = [0.3, -2, 1.5]';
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
  matrix[3, 3] S = add_diag(tcrossprod(A), p);
  matrix[27, 27] G;
  matrix[27, 27] H;
  for (i in 1:27) for (j in 1:27) {
    G[i, j] = sin(i * j + 3 * i + a) * u + 3 * (i == j);
    H[i, j] = p * exp(-abs(i - j) / q) + (i == j) * (r + 0.1 * i);
  }
  if (k == 1) s = mix(cholesky_decompose(S));
  if (k == 2) s = mix(inverse_spd(S));
  if (k == 3) s = mix(chol2inv(cholesky_decompose(S)));
  if (k == 4) s = mix(inverse(A));
  if (k == 5) s = mix(determinant(A));
  if (k == 6) s = mix(log_determinant(A));
  if (k == 7) s = mix(log_determinant_spd(S));
  if (k == 8) s = mix(A \ x);
  if (k == 9) s = mix(A \ B);
  if (k == 10) s = mix(x' / A);
  if (k == 11) s = mix(B' / A);
  if (k == 12) s = mix(mdivide_left_spd(S, B));
  if (k == 13) s = mix(mdivide_right_spd(x', S));
  if (k == 14) s = mix(mdivide_left_tri_low(A, B));
  if (k == 15) s = mix(mdivide_right_tri_low(B', A));
  if (k == 16) s = mix(matrix_power(A, 5));
  if (k == 17) s = mix(matrix_exp(A));
  if (k == 18) s = mix(matrix_exp(-9 * S));
  if (k == 19) s = mix(matrix_exp_multiply(A, B));
  if (k == 20) s = mix(scale_matrix_exp_multiply(a, A, B));
  if (k == 23) s = mix(eigenvalues_sym(S));
  if (k == 24) s = mix(square(eigenvectors_sym(S)));
  if (k == 25) s = mix(singular_values(B));
  if (k == 26) s = mix(square(svd_U(B)));
  if (k == 27) s = mix(square(svd_V(B)));
  if (k == 28) s = mix(svd_U(B') * svd_V(B')');
  if (k == 29) s = mix(qr_thin_Q(B));
  if (k == 30) s = mix(qr_thin_R(B));
  if (k == 31) s = mix(qr_Q(B));
  if (k == 32) s = mix(qr_R(B));
  if (k == 33) s = mix(qr_thin(A).1);
  if (k == 34) s = mix(cholesky_decompose(H));
  if (k == 35) s = mix(inverse_spd(H));
  if (k == 36) s = mix(G * H);
  if (k == 37) s = mix(tcrossprod(G));
  if (k == 38) s = mix(G \ H);
  if (k == 39) s = mix(determinant(G / 3));
  if (k == 40) s = mix(log_determinant(G));
  if (k == 41) s = mix(mdivide_left_tri_low(H, G));
  if (k == 42) s = mix(mdivide_right_tri_low(G, H));
  if (k == 43) s = mix(matrix_exp(-G / 4));
  if (k == 44) s = mix(eigenvalues_sym(H));
  if (k == 45) s = mix(gp_exp_quad_cov(t, p, q));
  if (k == 46) s = mix(gp_exp_quad_cov({x, y}, {d, x + y, -d}, p, q));
  if (k == 47) s = mix(gp_exp_quad_cov({x, y, d}, p, {q, r, u}));
  if (k == 48) s = mix(gp_exponential_cov(t, p, q));
  if (k == 49) s = mix(gp_exponential_cov({x, y}, {d, x + y, -d}, p, q));
  if (k == 50) s = mix(gp_exponential_cov({x, y, d}, p, {q, r, u}));
  if (k == 51) s = mix(gp_matern32_cov(t, p, q));
  if (k == 52) s = mix(gp_matern32_cov({x, y}, {d, x + y, -d}, p, q));
  if (k == 53) s = mix(gp_matern32_cov({x, y, d}, p, {q, r, u}));
  if (k == 54) s = mix(gp_matern52_cov(t, p, q));
  if (k == 55) s = mix(gp_matern52_cov({x, y}, {d, x + y, -d}, p, q));
  if (k == 56) s = mix(gp_matern52_cov({x, y, d}, p, {q, r, u}));
  if (k == 57) s = mix(gp_periodic_cov(t, p, q, r));
  if (k == 58) s = mix(gp_periodic_cov({x, y}, {d}, p, q, r));
  if (k == 59) s = mix(gp_dot_prod_cov(t, p));
  if (k == 60) s = mix(gp_dot_prod_cov({x, y}, {d}, p));
  target += w * s;
}
