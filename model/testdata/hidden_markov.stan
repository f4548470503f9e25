// A hidden Markov model by the forward algorithm, with Viterbi's path.
transformed data {
  int T = 120;
  int K = 3;
  array[T] real y;
  {
    int z = 1;
    for (t in 1:T) {
      if (bernoulli_rng(0.15)) z = discrete_range_rng(1, K);
      y[t] = normal_rng(3 * z - 6, 0.7);
    }
  }
}
parameters {
  array[K] simplex[K] move;
  ordered[K] mu;
  real<lower=0> sigma;
}
model {
  array[T] vector[K] forward;
  mu ~ normal([-3, 0, 3], 1);
  sigma ~ normal(0, 1);
  for (k in 1:K) forward[1, k] = normal_lpdf(y[1] | mu[k], sigma);
  for (t in 2:T)
    for (k in 1:K)
      forward[t, k] = log_sum_exp(forward[t - 1] + log(to_vector(move[:, k]))) + normal_lpdf(y[t] | mu[k], sigma);
  target += log_sum_exp(forward[T]);
}
generated quantities {
  array[T] int<lower=1, upper=K> path;
  {
    array[T, K] int from;
    array[T, K] real best = rep_array(negative_infinity(), T, K);
    for (k in 1:K) best[1, k] = normal_lpdf(y[1] | mu[k], sigma);
    for (t in 2:T)
      for (k in 1:K)
        for (j in 1:K) {
          real score = best[t - 1, j] + log(move[j, k]) + normal_lpdf(y[t] | mu[k], sigma);
          if (score > best[t, k]) {
            from[t, k] = j;
            best[t, k] = score;
          }
        }
    for (k in 1:K) if (best[T, k] == max(best[T])) path[T] = k;
    for (t in 1:T - 1) path[T - t] = from[T - t + 1, path[T - t + 1]];
  }
}
