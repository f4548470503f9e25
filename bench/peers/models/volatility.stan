data {
  int<lower=0> N;
  vector[N] y;
}
parameters {
  real<lower=0> omega;
  real<lower=0, upper=1> persistence, share;
}
model {
  vector[N] v;
  v[1] = 1;
  for (t in 2:N)
    v[t] = omega + persistence * (share * square(y[t - 1]) + (1 - share) * v[t - 1]);
  omega ~ exponential(1);
  y ~ normal(0, sqrt(v));
}
