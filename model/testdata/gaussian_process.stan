// Gaussian-process regression, with draws of the curve at new points.
functions {
  vector curve_rng(array[] real at, vector y, array[] real x, real alpha, real rho, real sigma) {
    matrix[size(x), size(x)] L = cholesky_decompose(add_diag(gp_exp_quad_cov(x, alpha, rho), square(sigma)));
    matrix[size(x), size(at)] V = mdivide_left_tri_low(L, gp_exp_quad_cov(x, at, alpha, rho));
    return multi_normal_rng(V' * mdivide_left_tri_low(L, y), add_diag(gp_exp_quad_cov(at, alpha, rho) - V' * V, 1e-6));
  }
}
transformed data {
  int N = 40;
  array[N] real x = uniform_rng(rep_vector(-3, N), 3);
  vector[N] y = to_vector(normal_rng(sin(to_vector(x)), 0.3));
}
parameters {
  real<lower=0> alpha, rho, sigma;
}
model {
  matrix[N, N] K = gp_exp_quad_cov(x, alpha, rho);
  for (n in 1:N) K[n, n] += square(sigma);
  rho ~ inv_gamma(5, 5);
  [alpha, sigma] ~ std_normal();
  y ~ multi_normal_cholesky(zeros_vector(N), cholesky_decompose(K));
}
generated quantities {
  vector[10] curve = curve_rng(linspaced_array(10, -3, 3), y, x, alpha, rho, sigma);
}
