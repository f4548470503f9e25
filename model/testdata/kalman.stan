// A local linear trend, with its states filtered out.
transformed data {
  int T = 100;
  vector[T] y = cumulative_sum(to_vector(normal_rng(rep_vector(0.1, T), 0.5))) + to_vector(normal_rng(rep_vector(0, T), 1));
  matrix[2, 2] F = [[1, 1], [0, 1]];
  row_vector[2] H = [1, 0];
}
parameters {
  vector<lower=0>[2] drift;
  real<lower=0> noise;
}
model {
  vector[2] m = [0, 0]';
  matrix[2, 2] P = diag_matrix([10, 1]');
  for (t in 1:T) {
    real variance = quad_form(P, H') + square(noise);
    vector[2] gain = P * H' / variance;
    y[t] ~ normal(H * m, sqrt(variance));
    m = F * (m + gain * (y[t] - H * m));
    P = F * (P - gain * H * P) * F' + diag_matrix(square(drift));
  }
  drift ~ normal(0, 1);
  noise ~ normal(0, 2);
}
