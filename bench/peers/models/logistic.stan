data {
  int<lower=0> N, K;
  matrix[N, K] X;
  array[N] int<lower=0, upper=1> y;
}
parameters {
  real a;
  vector[K] b;
}
model {
  a ~ normal(0, 10);
  b ~ normal(0, 5);
  y ~ bernoulli_logit_glm(X, a, b);
}
