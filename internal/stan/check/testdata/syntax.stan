data {
  int N // error: :8: expected ';', found 'real'
  real x;
}
---
paramters { } // error: did you mean parameters
---
generated quantites { } // error: did you mean generated quantities
---
model { }
data { } // error: data block must come before the model block
---
model { }
model { } // error: two model blocks
---
data { int N;
model { } // error: bracket at line \d+, column 6 is still open
---
data { vecter[3] x; } // error: did you mean vector
---
model { vecter[3] x; } // error: did you mean vector
---
model { double x; } // error: did you mean real
---
data { real x = 1; } // error: move it to transformed data
---
data { real[3] x; } // error: array\[N\] real
---
data { vector x; } // error: size of the vector
---
data { matrix[3] x; } // error: two sizes, not 1
---
data { real<lowr=0> x; } // error: did you mean lower
---
data { real<lower=0, offset=1> x; } // error: cannot be combined
---
data { simplex<lower=0>[3] x; } // error: takes no bounds
---
data { real for; } // error: reserved word
---
data { real x__; } // error: two underscores
---
data { complex z; } // error: complex numbers are not supported
---
model { target += abs(2i); } // error: complex numbers are not supported
---
model { target += 2 ** 3; } // error: write \^
---
model { target += 2 − 3; } // error: write -
---
model { real σ; } // error: ASCII
---
model { target += 2147483648; } // error: add a decimal point
---
model { target += 1e999; } // error: too large
---
model { target = 1; } // error: target is not a variable
---
model { if (1 = 2) { } } // error: write ==
---
model { for (int i = 0; i < 3; i++) { } } // error: for \(i in 1:N\)
---
model { exp(1) = 2; } // error: only a variable
---
model { print("a); } // error: not closed
---
/* model { } // error: never closed
---
functions { real f(vector[3] x) { return 1; } } // error: has no sizes
---
#include other.stan // error: read from a file
---
model { y[i] ~ dnorm(mu, tau) } // error: BUGS or JAGS
---
model { lp__ <- lp__ + 1; } // error: target \+=
---
model { 1 ~ normal(mean = 0, sd = 1); } // error: arguments have no names
---
model { 1 ~ normal(0, 1) T(0, ); } // error: write a truncation as
---
model { int i = 0; i++; } // error: write \+= 1
---
parameters { vector[3]<lower=0> y; } // error: write bounds as
---
real f(real x) { return x; } // error: a function in functions
