// Cormack-Jolly-Seber survival, with a random effect of year.
functions {
  int first_capture(array[] int y) {
    for (t in 1:size(y)) if (y[t]) return t;
    return 0;
  }
  int last_capture(array[] int y) {
    for (back in 0:size(y) - 1) {
      int t = size(y) - back;
      if (y[t]) return t;
    }
    return 0;
  }
  matrix never_seen_again(matrix p, matrix phi) {
    matrix[rows(p), cols(p) + 1] chi;
    for (i in 1:rows(p)) {
      chi[i, cols(p) + 1] = 1;
      for (back in 1:cols(p)) {
        int t = cols(p) + 1 - back;
        chi[i, t] = 1 - phi[i, t] + phi[i, t] * (1 - p[i, t]) * chi[i, t + 1];
      }
    }
    return chi;
  }
}
transformed data {
  int N = 300;
  int T = 7;
  array[N, T] int y = rep_array(0, N, T);
  array[N] int first;
  array[N] int last;
  for (i in 1:N) {
    int t = 1 + i % (T - 1);
    y[i, t] = 1;
    while (t < T && bernoulli_rng(0.7)) {
      t += 1;
      y[i, t] = bernoulli_rng(0.5);
    }
    first[i] = first_capture(y[i]);
    last[i] = last_capture(y[i]);
  }
}
parameters {
  real<lower=0, upper=1> mean_phi;
  real<lower=0, upper=1> mean_p;
  real<lower=0> sigma;
  vector<multiplier=sigma>[T - 1] year;
}
model {
  matrix[N, T - 1] phi;
  matrix[N, T - 1] p;
  for (i in 1:N) {
    for (t in 1:T - 1) {
      phi[i, t] = t < first[i] ? 0 : inv_logit(logit(mean_phi) + year[t]);
      p[i, t] = t < first[i] ? 0 : mean_p;
    }
  }
  matrix[N, T] chi = never_seen_again(p, phi);
  sigma ~ normal(0, 1);
  year ~ normal(0, sigma);
  for (i in 1:N) {
    for (t in first[i] + 1:last[i]) {
      1 ~ bernoulli(phi[i, t - 1]);
      y[i, t] ~ bernoulli(p[i, t - 1]);
    }
    1 ~ bernoulli(chi[i, last[i]]);
  }
}
