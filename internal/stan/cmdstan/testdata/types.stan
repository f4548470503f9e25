// Each constrained type with its Jacobian, and the same maps as functions.
functions {
#include mix.stanfunctions
}
data {
  int k;
}
parameters {
  real w; // the derivative by w is s itself, constants included
  real a;
  real<lower=a> above;
  real<upper=a> below;
  real<lower=below, upper=above> within;
  vector<lower=[0, 1]', upper=above^2 + 2>[2] box;
  real<offset=a, multiplier=exp(a)> scaled;
  matrix<lower=0>[2, 3] M;
  array[2] row_vector<upper=1>[2] rs;
  ordered[3] o;
  positive_ordered[3] po;
  array[2] simplex[3] sx;
  unit_vector[3] uv;
  sum_to_zero_vector[4] z;
  sum_to_zero_matrix[3, 4] Z;
  row_stochastic_matrix[2, 3] RS;
  column_stochastic_matrix[3, 2] CS;
  corr_matrix[4] R;
  cov_matrix[3] S;
  cholesky_factor_corr[4] LR;
  cholesky_factor_cov[4, 3] LS;
  tuple(real<lower=0>, array[2] simplex[2]) pair;
}
model {
  real s = 0;
  if (k == 1) s = mix({above, below, within, scaled});
  if (k == 2) s = mix(box);
  if (k == 3) s = mix(M);
  if (k == 4) s = mix(to_matrix(rs));
  if (k == 5) s = mix(o);
  if (k == 6) s = mix(po);
  if (k == 7) s = mix(sx);
  if (k == 8) s = mix(uv);
  if (k == 9) s = mix(z);
  if (k == 10) s = mix(Z);
  if (k == 11) s = mix(RS);
  if (k == 12) s = mix(CS);
  if (k == 13) s = mix(R);
  if (k == 14) s = mix(S);
  if (k == 15) s = mix(LR);
  if (k == 16) s = mix(LS);
  if (k == 17) s = mix(pair.1 * mix(pair.2));
  if (k == 18) s = mix(lower_bound_constrain(o, a) + upper_bound_constrain(o, po) + lower_upper_bound_constrain(o, -1, po) + offset_multiplier_constrain(o, a, po));
  if (k == 19) s = mix(lower_bound_unconstrain(above, a) + upper_bound_unconstrain(below, a) + lower_upper_bound_unconstrain(within, below, above) + offset_multiplier_unconstrain(a, 1, 2));
  if (k == 20) s = mix(simplex_constrain({o, po}));
  if (k == 21) s = mix(ordered_constrain(z) + positive_ordered_constrain(z) + sum_to_zero_constrain(o) + unit_vector_constrain(z));
  if (k == 22) s = mix(stochastic_row_constrain(M));
  if (k == 23) s = mix(stochastic_column_constrain(M));
  if (k == 24) s = mix(sum_to_zero_constrain(M));
  if (k == 25) s = mix(corr_matrix_constrain(o, 3) + cholesky_factor_corr_constrain(o, 3));
  if (k == 26) s = mix(cov_matrix_constrain(o, 2) + cholesky_factor_cov_constrain(o, 2, 2));
  if (k == 27) s = mix(simplex_unconstrain([0.2, 0.3, 0.5]'));
  if (k == 28) s = mix(stochastic_row_unconstrain([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]]));
  if (k == 29) s = mix(cov_matrix_unconstrain([[2, 0.3], [0.3, 1]]));
  target += w * s;
}
