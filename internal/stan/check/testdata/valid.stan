// Today's grammar.
functions {
  real twice(real x);
  real twice(real x) { return 2 * x; }
  int twice(int n) { return 2 * n; }
  vector twice(data vector v) { return 2 * v; }
  real shifted_lpdf(real y, real mu) { return normal_lupdf(y | mu + 1, 1); }
  real shifted_lcdf(real y, real mu) { return normal_lcdf(y | mu + 1, 1); }
  real shifted_lccdf(real y, real mu) { return normal_lccdf(y | mu + 1, 1); }
  real shifted_rng(real mu) { return normal_rng(mu + 1, 1); }
  void prior_lp(real x) { x ~ std_normal(); target += -0.1 * target(); }
  real positive_jacobian(real u) { jacobian += u; return exp(u); }
  tuple(real, array[] int) pair(array[,] real a) { return (a[1, 1], {1, 2}); }
  int first(int n) { while (1) { if (n > 0) return n; else reject("n is ", n); } }
  real part(array[] real slice, int start, int end, real mu) { return normal_lpdf(slice | mu, 1); }
  vector decay(real t, vector y, real k) { return -k * y; }
}
data {
  int<lower=0> N, K;
  array[N] real<lower=-1, upper=K + 1> y;
  array[N] int<upper=K, lower=1> g;
  array[2] tuple(real<lower=0>, simplex[K]) t;
  matrix[N, K] X;
}
transformed data {
  int big = 1_000_000 %/% 3 % 2, n = twice(N);
  real a = .5e-3, b = 1., c = N > 1 ? 1 : 2.5;
  array[2] int two;
  (a, two) = pair({{1.0, 2}});
  matrix[2, 2] M = [[1, 2], [3, 4]];
  row_vector[0] none = [];
  M[1] = M[:, 2]';
  M[1, ] .*= M[2, :];
  M[:1, 2:] = M[{1}, {2}];
  a = t[1].2[1] + t[2].1 + (1, (2, 3.5)).2.2;
  for (x in y) a -= x;
  for (x in M) { if (x > 3) break; else if (!(x > 1)) continue; }
}
parameters {
  real<offset=a, multiplier=2> mu;
  vector<lower=X[1]'>[K] v;
  ordered[K] o; positive_ordered[K] po; unit_vector[K] u; sum_to_zero_vector[K] z;
  sum_to_zero_matrix[K, 2] zm; cholesky_factor_corr[K] L; cholesky_factor_cov[K] C; cholesky_factor_cov[K, 2] D;
  corr_matrix[K] R; cov_matrix[K] S; column_stochastic_matrix[K, 2] P; row_stochastic_matrix[2, K] Q;
}
transformed parameters {
  real<lower=0> s = positive_jacobian(mu);
  jacobian += 0;
}
model {
  profile("likelihood") { y ~ normal(X * v + v[g], s); }
  {mu, s} ~ normal(0, 1);
  -mu ~ shifted(0) T[-5, ];
  mu + 1 ~ shifted(0) T[, 5];
  target += shifted_lupdf(mu | 0) + std_normal_lpdf(mu |) + reduce_sum(part, y, 1, mu);
  target += S \ v .^ 2;
  prior_lp(mu);
  ;
}
generated quantities {
  real next = shifted_rng(mu);
  array[2] vector[K] path = ode_rk45(decay, v, 0, {1.0, 2}, s);
  print("next is ", next);
}
---
# The older grammar.
functions {
  real[] copy(real[] x, int[,] n) { return x; }
  real mine_log(real y, real mu) { return -fabs(y - mu); }
  matrix my_jacobian(real x) { return rep_matrix(x, 1, 1); }
}
data {
  int N;  # rows
  real<lower=0> y[N];
  vector[2] x[N, 3];
  real offset; real lower; int tuple;
}
parameters { real<lower=lower> mu; }
model {
  real jacobian;
  jacobian <- 0;
  jacobian += my_jacobian(mu)[1, 1];
  if (mu<-1) jacobian<--1;
  mu ~ mine(offset);
  increment_log_prob(normal_log(y, mu, 1) + 0 * get_lp());
}
---
// An empty program.
