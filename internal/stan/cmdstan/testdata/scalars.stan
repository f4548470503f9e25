// Functions of one, two and three numbers.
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
  if (k == 1) s = mix(abs(3 * a));
  if (k == 2) s = mix(floor(3 * a));
  if (k == 3) s = mix(ceil(3 * a));
  if (k == 4) s = mix(trunc(3 * a));
  if (k == 5) s = mix(round(3 * a));
  if (k == 6) s = mix(step(3 * a));
  if (k == 7) s = mix(cbrt(3 * a));
  if (k == 8) s = mix(square(3 * a));
  if (k == 9) s = mix(inv(3 * a));
  if (k == 10) s = mix(inv_square(3 * a));
  if (k == 11) s = mix(exp(3 * a));
  if (k == 12) s = mix(exp2(3 * a));
  if (k == 13) s = mix(expm1(3 * a));
  if (k == 14) s = mix(log1p_exp(3 * a));
  if (k == 15) s = mix(sin(3 * a));
  if (k == 16) s = mix(cos(3 * a));
  if (k == 17) s = mix(tan(3 * a));
  if (k == 18) s = mix(atan(3 * a));
  if (k == 19) s = mix(sinh(3 * a));
  if (k == 20) s = mix(cosh(3 * a));
  if (k == 21) s = mix(tanh(3 * a));
  if (k == 22) s = mix(asinh(3 * a));
  if (k == 23) s = mix(inv_logit(3 * a));
  if (k == 24) s = mix(log_inv_logit(3 * a));
  if (k == 25) s = mix(log1m_inv_logit(3 * a));
  if (k == 26) s = mix(inv_cloglog(3 * a));
  if (k == 27) s = mix(erf(3 * a));
  if (k == 28) s = mix(erfc(3 * a));
  if (k == 29) s = mix(Phi(3 * a));
  if (k == 30) s = mix(Phi_approx(3 * a));
  if (k == 31) s = mix(tgamma(3 * a));
  if (k == 32) s = mix(lgamma(3 * a));
  if (k == 33) s = mix(digamma(3 * a));
  if (k == 34) s = mix(sqrt(p));
  if (k == 35) s = mix(inv_sqrt(p));
  if (k == 36) s = mix(log(p));
  if (k == 37) s = mix(log2(p));
  if (k == 38) s = mix(log10(p));
  if (k == 39) s = mix(log1p(p));
  if (k == 40) s = mix(lambert_w0(p));
  if (k == 41) s = mix(log1m(u));
  if (k == 42) s = mix(asin(u));
  if (k == 43) s = mix(acos(u));
  if (k == 44) s = mix(atanh(u));
  if (k == 45) s = mix(logit(u));
  if (k == 46) s = mix(inv_Phi(u));
  if (k == 47) s = mix(std_normal_qf(u));
  if (k == 48) s = mix(inv_erfc(u));
  if (k == 49) s = mix(trigamma(p));
  if (k == 50) s = mix(acosh(1 + p));
  if (k == 51) s = mix(log1m_exp(-p));
  if (k == 52) s = mix(std_normal_log_qf(-p));
  if (k == 53) s = mix(lambert_wm1(-u / 3));
  if (k == 54) s = mix(fmin(3 * a, b));
  if (k == 55) s = mix(fmax(3 * a, b));
  if (k == 56) s = mix(fdim(3 * a, b));
  if (k == 57) s = mix(fmod(3 * a, b));
  if (k == 58) s = mix(hypot(3 * a, b));
  if (k == 59) s = mix(atan2(3 * a, b));
  if (k == 60) s = mix(log_sum_exp(3 * a, b));
  if (k == 61) s = mix(owens_t(3 * a, b));
  if (k == 62) s = mix(pow(p, q));
  if (k == 63) s = mix(lmultiply(p, q));
  if (k == 64) s = mix(lbeta(p, q));
  if (k == 65) s = mix(beta(p, q));
  if (k == 66) s = mix(log_rising_factorial(p, q));
  if (k == 67) s = mix(gamma_p(p, q));
  if (k == 68) s = mix(gamma_q(p, q)); // by differences
  if (k == 69) s = mix(log_modified_bessel_first_kind(p, q));
  if (k == 70) s = mix(log_diff_exp(a + p, a));
  if (k == 71) s = mix(log_inv_logit_diff(a + p, a));
  if (k == 72) s = mix(lchoose(p + q, q));
  if (k == 73) s = mix(lchoose(7, 2) + lchoose(p, 0));
  if (k == 74) s = mix(log_falling_factorial(p + q, q));
  if (k == 75) s = mix(ldexp(a, 3));
  if (k == 76) s = mix(binary_log_loss(0, u) + 2 * binary_log_loss(1, v));
  if (k == 77) s = mix(lmgamma(3, 1 + p));
  if (k == 78) s = mix(choose(30, 12) + choose(2, 3));
  if (k == 79) s = mix(rising_factorial(p, 3));
  if (k == 80) s = mix(falling_factorial(p + 3, 3));
  if (k == 81) s = mix(inc_beta(p, q, u));
  if (k == 82) s = mix(inv_inc_beta(p, q, u)); // by differences
  if (k == 83) s = mix(fma(a, b, p));
  if (k == 84) s = mix(fma(x, a, y));
  if (k == 85) s = mix(log_mix(u, a, b));
  if (k == 86) s = mix(bessel_first_kind(2, 3 * a));
  if (k == 87) s = mix(bessel_second_kind(1, p));
  if (k == 88) s = mix(modified_bessel_first_kind(3, a));
  if (k == 89) s = mix(modified_bessel_first_kind(0, -p));
  if (k == 90) s = mix(modified_bessel_second_kind(0, p));
  if (k == 91) s = mix(modified_bessel_second_kind(3, 5 * p));
  if (k == 92) s = mix(hypergeometric_1F0(a, u));
  if (k == 93) s = mix(hypergeometric_2F1(a, b, p, u / 2));
  if (k == 94) s = mix(hypergeometric_2F1(q, r, p, -u));
  if (k == 95) s = mix(hypergeometric_3F2([a, b, p], [q, r], u / 2)); // by differences
  if (k == 96) s = mix(hypergeometric_pFq([a]', [q, r]', b)); // by differences
  if (k == 97) s = mix(pi() + 2 * e() + 3 * sqrt2() + 4 * log2() + 5 * log10() + 1e15 * machine_precision());
  if (k == 98) s = mix(is_nan(not_a_number()) + 2 * is_inf(negative_infinity()) + 4 * is_inf(a) + 8 * int_step(a) + 16 * int_step(0));
  if (k == 99) s = mix({-7 %/% 2, 7 %/% -2, -7 % 3, 7 % -3, abs(-4), min(2, 3), max(2, 3), to_int(-2.7), -(3 - 5) * 4});
  if (k == 100) s = mix({a < b, a <= a, a > b, a >= b, a == a, a != b, !(a < b), a < 0 && b < 0, a < 0 || b < 0});
  if (k == 101) s = mix(a ^ 2 + a ^ 3 + p ^ -1 + p ^ 0.5 + 2 ^ a + 2 ^ -1);
  if (k == 102) s = mix({round(2.5), round(-0.5), round(0.49999999999999994), fmax(not_a_number(), a), fmin(a, not_a_number())});
  if (k == 103) s = mix(exp(x));
  if (k == 104) s = mix(log1p_exp({x, y}));
  if (k == 105) s = mix(log({p, 2, 3}));
  if (k == 106) s = mix(pow(exp(x), y));
  if (k == 107) s = mix(pow(p, x'));
  if (k == 108) s = mix(x .^ 2);
  if (k == 109) s = mix(fmax(x, 0));
  if (k == 110) s = mix(lbeta({p, q}, {1, 2}));
  if (k == 111) s = mix(log_sum_exp(x, y));
  target += w * s;
}
