// Statements, indexing and the functions of users.
functions {
#include mix.stanfunctions
  real laplace_lpdf(real x, real mu, real b) { return -abs(x - mu) / b - log(2 * b); }
  real laplace_lccdf(real x, real mu, real b) { return double_exponential_lccdf(x | mu, b); }
  real laplace_lcdf(real x, real mu, real b) { return double_exponential_lcdf(x | mu, b); }
  real shrink_lp(vector z, real scale) {
    z ~ normal(0, scale);
    return sum(z);
  }
  real positive_jacobian(real z) {
    jacobian += z;
    return exp(z);
  }
  tuple(real, vector) halves(vector z) { return (z[1], z[2:]); }
  real first_positive(vector z) {
    for (e in z) if (e > 0) return log(e);
    return -1;
  }
  real power(real z, int n) { return n == 0 ? 1 : z * power(z, n - 1); }
  int twice(int n) { return 2 * n + 1; }
  real twice(real z) { return 2 * z; }
  vector twice(vector z) { return z + z; }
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
  matrix[3, 3] A;
  matrix[3, 2] B;
}
transformed parameters {
  real e = positive_jacobian(b);
  vector[4] shares = simplex_jacobian(y);
}
model {
  real s = 0;
  if (k == 1) x ~ normal(a, p);
  if (k == 2) {1, 0, 1} ~ bernoulli_logit(x);
  if (k == 3) target += normal_lupdf(x | y, p) + poisson_lupmf(3 | q);
  if (k == 4) target += A;
  if (k == 5) s = e + mix(shares);
  if (k == 6) p ~ normal(a, q) T[0, ];
  if (k == 7) u ~ normal(a, q) T[-p, 1 + r]; // by differences
  if (k == 8) -p ~ logistic(a, q) T[, 0];
  if (k == 9) 3 ~ poisson(p) T[2, 6];
  if (k == 10) exp(x) ~ normal(a, p) T[0, ];
  if (k == 11) exp(x) ~ normal(y, p) T[0, 100]; // by differences
  if (k == 12) a ~ laplace(b, p);
  if (k == 13) a ~ laplace(b, p) T[a - 1, ];
  if (k == 14) target += laplace_lupdf(a | b, p);
  if (k == 15) s = laplace_lpdf(a | b, p);
  if (k == 16) s = shrink_lp(x, p);
  if (k == 17) s = mix(x[{3, 1, 1}]);
  if (k == 18) s = mix(A[2:, :2]);
  if (k == 19) s = mix(A[{3, 1}, 2]);
  if (k == 20) s = mix(A[2, {3, 3}]);
  if (k == 21) s = mix(A[:, 3]);
  if (k == 22) s = mix(A[3:2]);
  if (k == 23) s = mix({x, y}[2, 2:3]);
  if (k == 24) s = mix({x, y}[:, 1]);
  if (k == 25) s = mix({A, A'}[2, 1]);
  if (k == 26) s = mix([x', y'][2]);
  if (k == 27) s = mix(to_array_2d(A)[{1, 3}, {2, 1}]);
  if (k == 28) s = mix(A[2:3][1][2]);
  if (k == 29) { matrix[3, 3] M = A; M[2] = x'; M[:, 1] = y; M[{3, 1}, 2:3] = B[1:2]; s = mix(M); }
  if (k == 30) { vector[3] z = x; z[2:3] = z[1:2]; z[{3, 1, 2}] = z; s = mix(z) + mix(x); }
  if (k == 31) { vector[3] z = x; z += y; z .*= x; z /= p; z -= 1; z ./= exp(y); z[2] *= a; s = mix(z); }
  if (k == 32) { array[2] vector[3] z = {x, y}; z[1, 2] = a; z[2][3] = b; z[:, 1] = {p, q}; s = mix(z); }
  if (k == 33) { tuple(real, vector[3]) t = (a, x); real c; vector[3] z; t.2[1] = b; (c, z) = t; s = c * mix(z); }
  if (k == 34) { array[2] tuple(int, real) t = {(1, a), (2, b)}; t[2].2 *= t[2].1; s = t[1].2 + t[2].2; }
  if (k == 35) s = halves(x).1 * mix(halves(y).2);
  if (k == 36) for (i in 1:5) { if (i == 2) continue; if (i == 5) break; s += i * a ^ i; }
  if (k == 37) for (z in B) s = 2 * s + z;
  if (k == 38) for (z in {x, y}) s = 2 * s + mix(z);
  if (k == 39) { int i = 1; while (i < 40) { s += a / i; i *= 3; } }
  if (k == 40) s = a > 0 ? sqrt(a) : -a ^ 2;
  if (k == 41) { if (a > b) s = log(a - b); else if (a > -5) s = log(b - a); else reject("never"); }
  if (k == 43) for (i in 1:3) { if (x[i] < 0) continue; if (y[i] < 0) break; s += sqrt(x[i]); }
  if (k == 44) { int best = 1; for (i in 2:3) if (x[i] > x[best]) best = i; s = y[best] * best; }
  if (k == 45) { vector[3] z = y; z[1 + (a > 0) + (b > 0)] = p; s = mix(z); }
  if (k == 46) { real z = 10 * p; while (z > 1) z /= 1.5; s = z; }
  if (k == 47) { int n = 1 + (a > 0); s = sum(head(x, n)); }
  if (k == 48) s = first_positive(x) + first_positive(y);
  if (k == 49) s = power(p, 5);
  if (k == 50) s = twice(3) + twice(a) + mix(twice(x));
  if (k == 51) s = 7 / 2 + 7.0 / 2 - 2 ^ 2 ^ 0.5 + -a ^ 2;
  if (k == 52) profile("part") { s = a * b; }
  target += w * s;
}
