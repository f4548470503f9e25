parameters { real sigma; }
model { if (0) sigam ~ normal(0, 1); } // error: sigam is not declared; did you mean sigma
---
model { real x = 1; }
generated quantities { real y = x; } // error: local to its braces
---
model { target += pi; } // error: call it with brackets
---
functions { real f() { return width; } } // error: sees only its arguments
---
data { int N; }
model { for (N in 1:2) { } } // error: already declared
---
data { real y; }
model { y = 1; } // error: belongs to the data block
---
parameters { vector[2] v; }
transformed parameters { v[1] = 1; } // error: belongs to the parameters block
---
model { for (i in 1:2) i += 1; } // error: loop variable
---
functions { void f(real x) { x = 1; } } // error: is an argument
---
parameters { int k; } // error: sum a discrete parameter out
---
model { real<lower=0> x; } // error: cannot have constraints
---
model { simplex[2] x; } // error: declare it as a vector
---
data { vector[2.5] v; } // error: a size must be an int
---
data { int<lower=0.5> n; } // error: bound of an int
---
generated quantities { int n = 2; vector[n] v; } // error: fixed by the data
---
model { int n = 2 ^ 2; } // error: to_int
---
model { vector[2] v = [1, 2]; } // error: transpose
---
model { vector[2] v = {1, 2}; } // error: to_vector
---
model { int n = 1; n *= 0.5; } // error: n is an int
---
data { vector[2] v; }
model { target += v * v; } // error: write \.\*
---
data { array[2] real a; }
model { target += a + 1; } // error: arrays have no arithmetic
---
data { vector[2] v; }
model { target += v[1, 1]; } // error: too many indices
---
data { vector[2] v; }
model { target += v[1.0]; } // error: an index must be an int
---
data { vector[2] v; }
model { if (v) { } } // error: condition must be one number
---
data { vector[2] v; }
model { target += 1 ? v : 0; } // error: one type
---
data { vector[2] v; }
model { target += v(1); } // error: it is a variable
---
model { target += (1, 2).3; } // error: no member .3
---
model { target += {1, [1]}; } // error: those before it
---
model { target += lgama(1); } // error: did you mean lgamma
---
model { target += exp(1, 2); } // error: exp cannot take \(int, int\)
---
model { target += normal(1, 0, 1); } // error: normal_lpdf
---
model { target += poisson_lpdf(1 | 1); } // error: poisson_lpmf
---
model { target += pow(1 | 2); } // error: commas
---
model { 1 ~ normla(0, 1); } // error: did you mean normal
---
model { 1 ~ normal_lpdf(0, 1); } // error: with no suffix
---
model { 1 ~ normal(0); } // error: normal_lpdf cannot take \(int, int\)
---
model { 1.5 ~ poisson(1); } // error: distribution of integers
---
functions { real f_lpdf(real y) { return 0; } }
model { 1 ~ f() T[0, ]; } // error: no f_lccdf
---
model { target += normal_rng(0, 1); } // error: belongs in transformed data
---
generated quantities { target += 1; } // error: belongs in the model block
---
transformed parameters { 1 ~ normal(0, 1); } // error: belongs in the model block
---
functions { void f_lp() { } }
generated quantities { f_lp(); } // error: belongs in the model block
---
generated quantities { real x = normal_lupdf(1 | 0, 1); } // error: call normal_lpdf
---
model { jacobian += 1; } // error: belongs in transformed parameters
---
model { exp(1); } // error: not used
---
model { break; } // error: inside a loop
---
model { return; } // error: inside a function
---
model { for (i in 3) { } } // error: 1:N
---
functions { real f(real x) { if (x > 0) return 1; } } // error: without returning
---
functions { int f() { return 1.5; } } // error: result of f is an int
---
functions { real f(real x); } // error: never defined
---
functions { void f() { }
void f() { } } // error: already declared
---
functions { void f() { } }
model { target += f(); } // error: returns nothing
---
functions { real f_lpdf(int n) { return 0; } } // error: _lpmf
---
functions { void f(int a, real b) { } void f(real a, int b) { } }
model { f(1, 1); } // error: equally well
---
functions { vector f(real t, vector y) { return y; } }
model { target += ode_rk45(f, [1]', 0, {1.0}, 2.5)[1]; } // error: needs a function vector f\(real, vector, real\)
---
model { target += get_real(1); } // error: get_real is not supported
---
model { print({{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{1}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}); } // error: limit of 32 dimensions
---
model { array[2, 2] real a; a[:][1] = {1, 2}; } // error: one pair of brackets
---
model { target += length({1}); } // error: write size
