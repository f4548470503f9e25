// Did coaching raise test scores? Eight schools each ran an experiment (Rubin, 1981).
data {
  int<lower=1> J;            // schools
  vector[J] y;               // the effect that each measured, in points
  vector<lower=0>[J] sigma;  // its standard error
}
parameters {
  real mu;            // the mean effect
  real<lower=0> tau;  // how much schools differ
  vector[J] z;        // each school's departure from the mean, in units of tau
}
transformed parameters {
  vector[J] theta = mu + tau * z;  // each school's true effect
}
model {
  mu ~ normal(0, 5);
  tau ~ cauchy(0, 5);
  z ~ std_normal();
  y ~ normal(theta, sigma);
}
