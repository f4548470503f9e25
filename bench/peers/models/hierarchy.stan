data {
  int<lower=0> N, J;
  array[N] int<lower=1, upper=J> group;
  vector[N] x;
  array[N] int<lower=0> y;
}
parameters {
  real a, b;
  real<lower=0> tau;
  vector[J] z;
}
model {
  a ~ normal(0, 5);
  b ~ normal(0, 5);
  tau ~ normal(0, 2);
  z ~ std_normal();
  y ~ poisson_log(a + b * x + tau * z[group]);
}
