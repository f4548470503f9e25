// Stochastic volatility, with a forecast.
transformed data {
  int T = 300;
  vector[T] y;
  {
    real h = 0;
    for (t in 1:T) {
      h = normal_rng(0.9 * h, 0.4);
      y[t] = normal_rng(0, exp(h / 2));
    }
  }
}
parameters {
  real mu;
  real<lower=-1, upper=1> phi;
  real<lower=0> sigma;
  vector[T] shock;
}
transformed parameters {
  vector[T] h = shock * sigma;
  h[1] /= sqrt(1 - phi^2);
  h += mu;
  for (t in 2:T) h[t] += phi * (h[t - 1] - mu);
}
model {
  mu ~ cauchy(0, 10);
  sigma ~ cauchy(0, 5);
  shock ~ std_normal();
  y ~ normal(0, exp(h / 2));
}
generated quantities {
  real next = normal_rng(0, exp(normal_rng(mu + phi * (h[T] - mu), sigma) / 2));
}
