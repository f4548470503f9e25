// Functions that take a function.
functions {
#include mix.stanfunctions
  vector prey(real t, vector z, real growth, array[] real rate) {
    return [(growth - rate[1] * z[2]) * z[1], (rate[2] * z[1] - 1) * z[2] + 0.1 * sin(t)]';
  }
  vector robertson(real t, vector z, vector c) {
    real made = c[1] * z[1] - c[3] * z[2] * z[3];
    return [-made, made - c[2] * z[2]^2, c[2] * z[2]^2]';
  }
  array[] real dosed(real t, array[] real z, array[] real c, array[] real dose, array[] int n) {
    real inflow = 0;
    if (t > 0) inflow = dose[1] * exp(-c[1] * t);
    return {inflow - c[2] * z[1] / (n[1] + z[1])};
  }
  real bump(real x, real xc, array[] real c, array[] real d, array[] int n) { return c[1] * exp(-c[2] * (x - n[1])^2 / d[1]); }
  real pole(real x, real xc, array[] real c, array[] real d, array[] int n) {
    return x^(c[1] - 1) * (x > 0.5 ? xc : 1 - x)^(c[2] - 1);
  }
  vector balance(vector z, real c, real d) { return [z[1]^3 + z[1] - c * z[2], z[2] + 0.1 * z[1] - d]'; }
  vector conserved(real t, vector z, vector slope, vector c) {
    real made = c[1] * z[1] - c[3] * z[2] * z[3];
    return [slope[1] + made, slope[2] - made + c[2] * z[2]^2, sum(z) - 1]';
  }
  vector dragged(real t, vector z, vector slope, real c) {
    return [slope[1]^3 + slope[1] + c * z[1] * z[2], z[2] - z[1]^2 - sin(t)]';
  }
  real part(array[] real slice, int first, int last, vector mu, real sigma) { return normal_lpdf(slice | mu[first:last], sigma); }
  vector job(vector shared, vector own, array[] real d, array[] int n) { return head(shared .* own * d[1], n[1]); }
}
data {
  int k;
}
transformed data {
  array[3] real times = {0.5, 2, 6};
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
  if (k == 1) s = mix(ode_rk45_tol(prey, [p, q]', 0, times, 1e-11, 1e-11, 100000, r, {u, v}));
  if (k == 2) s = mix(ode_rk45(prey, [p, 1]', 0, times, r, {u, 0.5})); // to 1e-5
  if (k == 3) s = mix(ode_ckrk_tol(prey, [1, 2]', -p, {q, q + r}, 1e-11, 1e-11, 100000, r, {u, v}));
  if (k == 4) s = mix(ode_bdf(prey, [p, q]', 0, times, r, {u, v})); // to 1e-7
  if (k == 5) s = mix(ode_adams(prey, [p, q]', 0, times, r, {u, v}));
  if (k == 6) s = mix(ode_bdf_tol(robertson, [1, 0, 0]', 0, {0.4, 40, 4e4}, 1e-11, 1e-14, 100000, [0.04 * p, 3e7 * q, 1e4 * r]'));
  if (k == 7) s = mix(integrate_ode_rk45(dosed, {p}, 0, times, {q, r}, {2.0}, {1}, 1e-11, 1e-11, 1e5));
  if (k == 8) s = mix(integrate_ode_bdf(dosed, {0.0}, 0, times, {q, r}, {2.0}, {1}));
  if (k == 9) s = mix(integrate_1d(bump, a, a + p, {q, r}, {2.0}, {1}, 1e-10));
  if (k == 10) s = mix(integrate_1d(bump, 0, positive_infinity(), {q, r}, {2.0}, {1}));
  if (k == 11) s = mix(integrate_1d(bump, negative_infinity(), b, {q, r}, {2.0}, {1}));
  if (k == 12) s = mix(integrate_1d(pole, 0, 1, {p + 0.2, q + 0.2}, {2.0}, {1}));
  if (k == 13) s = mix(solve_newton_tol(balance, [1, 1]', 1e-12, 1e-12, 200, p, q));
  if (k == 14) s = mix(solve_powell(balance, [1, 1]', p, q));
  if (k == 16) s = mix(reduce_sum(part, {1.5, 2, -1}, 1, x, p));
  if (k == 17) s = mix(map_rect(job, x, {y, -y}, {{1.0}, {2.0}}, {{1}, {2}}));
  if (k == 18) s = mix(ode_rk45_tol(prey, [p, 1]', 0, times, 1e-13, 1e-13, 100000, r, {u, 0.5}));
  if (k == 19) s = mix(integrate_ode_rk45(dosed, {0.0}, 0, times, {q, r}, {2.0}, {1}, 1e-13, 1e-13, 1e5));
  if (k == 21) s = mix(dae_tol(conserved, [1, 0, 0]', [-0.04 * p, 0.04 * p, 0]', 0, {0.4, 40}, 1e-11, 1e-13, 1000000, [0.04 * p, 3e7 * q, 1e4 * r]'));
  if (k == 22) s = mix(dae(dragged, [0, 0]', [0, 1]', 0, times, p));
  if (k == 23) s = wiener_lpdf(p + u | q, u, v, a, 0, 1e-12);
  if (k == 24) s = wiener_lpdf(p + u | q, u, 0.3 + 0.4 * v, a, r, 0.5 * u, 0.9 * v, 1e-10);
  if (k == 25) s = wiener_lpdf(p + u | q, u, 0.3 + 0.4 * v, a, r, 0.5 * u, 0, 1e-10);
  if (k == 26) s = wiener_lcdf_unnorm(p + u, q, u, v, a, 1e-12);
  if (k == 27) s = wiener_lccdf_unnorm(p + u, q + 1, u, v, a, 1e-12);
  if (k == 28) s = wiener_lcdf_unnorm(p + u, q, u, 0.3 + 0.4 * v, a, r, 0.5 * u, 0.9 * v, 1e-8); // to 1e-4
  if (k == 29) s = wiener_lccdf_unnorm(p + u + v, q + 1, u, 0.3 + 0.4 * v, a, r, 0, 0.9 * v, 1e-8); // to 1e-5
  target += w * s;
}
