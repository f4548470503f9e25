data {
  int<lower=0> N, K;
  matrix[N, K] X;
  vector[N] y;
}
parameters {
  real a;
  vector[K] b;
  real<lower=0> sigma;
}
model {
  a ~ normal(0, 10);
  b ~ normal(0, 5);
  sigma ~ exponential(0.2);
  y ~ normal_id_glm(X, a, b, sigma);
}
