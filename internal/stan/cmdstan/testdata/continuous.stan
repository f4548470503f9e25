// Each continuous univariate family.
functions {
#include mix.stanfunctions
}
data {
  int k;
}
parameters {
  real w; // the derivative by w is s itself, constants included
  real a;
  real b;
  real<lower=0> p;
  real<lower=0> q;
  real<lower=0> r;
  real<lower=0, upper=1> u;
  real<lower=0, upper=1> v;
  vector[3] x;
  vector[3] y;
}
model {
  real s = 0;
  if (k == 1) s = normal_lpdf(a | b, p);
  if (k == 2) s = normal_cdf(a | b, p);
  if (k == 3) s = normal_lcdf(a | b, p); // by differences
  if (k == 4) s = normal_lccdf(a | b, p);
  if (k == 5) s = std_normal_lpdf(a |);
  if (k == 6) s = std_normal_cdf(a |);
  if (k == 7) s = std_normal_lcdf(a |); // by differences
  if (k == 8) s = std_normal_lccdf(a |);
  if (k == 9) s = cauchy_lpdf(a | b, p);
  if (k == 10) s = cauchy_cdf(a | b, p);
  if (k == 11) s = cauchy_lcdf(a | b, p);
  if (k == 12) s = cauchy_lccdf(a | b, p);
  if (k == 13) s = student_t_lpdf(a | q, b, p);
  if (k == 14) s = student_t_cdf(a | q, b, p);
  if (k == 15) s = student_t_lcdf(a | q, b, p);
  if (k == 16) s = student_t_lccdf(a | q, b, p);
  if (k == 17) s = double_exponential_lpdf(a | b, p);
  if (k == 18) s = double_exponential_cdf(a | b, p);
  if (k == 19) s = double_exponential_lcdf(a | b, p);
  if (k == 20) s = double_exponential_lccdf(a | b, p);
  if (k == 21) s = logistic_lpdf(a | b, p);
  if (k == 22) s = logistic_cdf(a | b, p);
  if (k == 23) s = logistic_lcdf(a | b, p);
  if (k == 24) s = logistic_lccdf(a | b, p);
  if (k == 25) s = gumbel_lpdf(a | b, p);
  if (k == 26) s = gumbel_cdf(a | b, p);
  if (k == 27) s = gumbel_lcdf(a | b, p);
  if (k == 28) s = gumbel_lccdf(a | b, p);
  if (k == 29) s = exp_mod_normal_lpdf(a | b, p, q);
  if (k == 30) s = exp_mod_normal_cdf(a | b, u, q);
  if (k == 31) s = exp_mod_normal_lcdf(a | b, u, q);
  if (k == 32) s = exp_mod_normal_lccdf(a | b, u, q);
  if (k == 33) s = skew_normal_lpdf(a | b, p, q);
  if (k == 34) s = skew_normal_cdf(a | b, p, q);
  if (k == 35) s = skew_normal_lcdf(a | b, p, q);
  if (k == 36) s = skew_normal_lccdf(a | b, p, q);
  if (k == 37) s = skew_double_exponential_lpdf(a | b, p, u);
  if (k == 38) s = skew_double_exponential_cdf(a | b, p, u);
  if (k == 39) s = skew_double_exponential_lcdf(a | b, p, u);
  if (k == 40) s = skew_double_exponential_lccdf(a | b, p, u);
  if (k == 41) s = lognormal_lpdf(p | a, q);
  if (k == 42) s = lognormal_cdf(p | a, q);
  if (k == 43) s = lognormal_lcdf(p | a, q);
  if (k == 44) s = lognormal_lccdf(p | a, q);
  if (k == 45) s = chi_square_lpdf(p | q);
  if (k == 46) s = chi_square_cdf(p | q); // by differences
  if (k == 47) s = chi_square_lcdf(p | q); // by differences
  if (k == 48) s = chi_square_lccdf(p | q); // by differences
  if (k == 49) s = inv_chi_square_lpdf(p | q);
  if (k == 50) s = inv_chi_square_cdf(p | q); // by differences
  if (k == 51) s = inv_chi_square_lcdf(p | q); // by differences
  if (k == 52) s = inv_chi_square_lccdf(p | q); // by differences
  if (k == 53) s = scaled_inv_chi_square_lpdf(p | q, r);
  if (k == 54) s = scaled_inv_chi_square_cdf(p | q, r); // by differences
  if (k == 55) s = scaled_inv_chi_square_lcdf(p | q, r); // by differences
  if (k == 56) s = scaled_inv_chi_square_lccdf(p | q, r); // by differences
  if (k == 57) s = exponential_lpdf(p | q);
  if (k == 58) s = exponential_cdf(p | q);
  if (k == 59) s = exponential_lcdf(p | q);
  if (k == 60) s = exponential_lccdf(p | q);
  if (k == 61) s = gamma_lpdf(p | q, r);
  if (k == 62) s = gamma_cdf(p | q, r); // by differences
  if (k == 63) s = gamma_lcdf(p | q, r);
  if (k == 64) s = gamma_lccdf(p | q, r); // by differences
  if (k == 65) s = inv_gamma_lpdf(p | q, r);
  if (k == 66) s = inv_gamma_cdf(p | q, r); // by differences
  if (k == 67) s = inv_gamma_lcdf(p | q, r); // by differences
  if (k == 68) s = inv_gamma_lccdf(p | q, r); // by differences
  if (k == 69) s = weibull_lpdf(p | q, r);
  if (k == 70) s = weibull_cdf(p | q, r);
  if (k == 71) s = weibull_lcdf(p | q, r);
  if (k == 72) s = weibull_lccdf(p | q, r);
  if (k == 73) s = frechet_lpdf(p | q, r);
  if (k == 74) s = frechet_cdf(p | q, r);
  if (k == 75) s = frechet_lcdf(p | q, r);
  if (k == 76) s = frechet_lccdf(p | q, r);
  if (k == 77) s = rayleigh_lpdf(p | q);
  if (k == 78) s = rayleigh_cdf(p | q);
  if (k == 79) s = rayleigh_lcdf(p | q);
  if (k == 80) s = rayleigh_lccdf(p | q);
  if (k == 81) s = loglogistic_lpdf(p | q, r);
  if (k == 82) s = loglogistic_cdf(p | q, r);
  if (k == 83) s = pareto_lpdf(p + q | q, r);
  if (k == 84) s = pareto_cdf(p + q | q, r);
  if (k == 85) s = pareto_lcdf(p + q | q, r);
  if (k == 86) s = pareto_lccdf(p + q | q, r);
  if (k == 87) s = pareto_type_2_lpdf(a + p | a, q, r);
  if (k == 88) s = pareto_type_2_cdf(a + p | a, q, r);
  if (k == 89) s = pareto_type_2_lcdf(a + p | a, q, r);
  if (k == 90) s = pareto_type_2_lccdf(a + p | a, q, r);
  if (k == 91) s = beta_lpdf(u | p, q);
  if (k == 92) s = beta_cdf(u | p, q);
  if (k == 93) s = beta_lcdf(u | p, q);
  if (k == 94) s = beta_lccdf(u | p, q);
  if (k == 95) s = beta_proportion_lpdf(u | v, p);
  if (k == 96) s = beta_proportion_lcdf(u | v, p);
  if (k == 97) s = beta_proportion_lccdf(u | v, p);
  if (k == 98) s = von_mises_lpdf(a | b, p);
  if (k == 99) s = von_mises_cdf(a | b, p); // by differences
  if (k == 100) s = von_mises_lcdf(a | b, p); // by differences
  if (k == 101) s = von_mises_lccdf(a | b, p); // by differences
  if (k == 102) s = uniform_lpdf(a | a - p, a + q);
  if (k == 103) s = uniform_cdf(a | a - p, a + q);
  if (k == 104) s = uniform_lcdf(a | a - p, a + q);
  if (k == 105) s = uniform_lccdf(a | a - p, a + q);
  if (k == 106) s = normal_lpdf(x | y', {p, q, r});
  if (k == 107) s = normal_lpdf(head(x, 0) | a, p);
  if (k == 108) s = normal_cdf(x | a, p);
  if (k == 109) s = gamma_lccdf({1, 2.5} | p, q); // by differences
  if (k == 111) s = wiener_lpdf(p + u | q, u, v, a); // to 1e-5
  if (k == 112) s = wiener_lpdf(p + u | q + 2, u, v, a, r, 1e-12);
  if (k == 113) s = wiener_lpdf(3 * p + u | q, u, v, a, r, 1e-12);
  target += w * s;
}
