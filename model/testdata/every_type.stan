// Each constrained type, with a proper density.
functions {
  real above_jacobian(real u, real low) {
    jacobian += u;
    return low + exp(u);
  }
}
parameters {
  real a;
  real<lower=a, upper=a + 1> b;
  vector<lower=[0, negative_infinity()]'>[2] c;
  array[2] row_vector<offset=a, multiplier=2>[2] d;
  matrix<upper=1>[2, 3] e;
  ordered[3] f;
  positive_ordered[2] g;
  array[2] simplex[3] h;
  unit_vector[3] i;
  sum_to_zero_vector[3] j;
  sum_to_zero_matrix[2, 3] k;
  cholesky_factor_corr[3] l;
  cholesky_factor_cov[3, 2] m;
  corr_matrix[3] n;
  cov_matrix[2] o;
  column_stochastic_matrix[3, 2] p;
  row_stochastic_matrix[2, 3] q;
  array[2] tuple(real<lower=0>, simplex[2]) r;
  real u;
}
transformed parameters {
  real<lower=a> s = above_jacobian(u, a);
  cov_matrix[3] w = quad_form_diag(n, [1, 2, 3]);
}
model {
  [a, s, r[1].1, r[2].1] ~ std_normal();
  append_row(append_row(c, f), append_row(g, j)) ~ std_normal();
  append_col(d[1], d[2]) ~ std_normal();
  append_row(to_vector(e), append_row(to_vector(k), to_vector(m))) ~ std_normal();
  l ~ lkj_corr_cholesky(2);
  n ~ lkj_corr(2);
  o ~ wishart(4, identity_matrix(2));
  target += i[1] + h[1, 2] + p[1, 2] + q[2, 1];
}
