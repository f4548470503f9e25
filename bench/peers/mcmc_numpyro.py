"""Sample one of the models in models/ with NumPyro: MODEL DATA.json DRAWS.csv.

Prints the CPU seconds of warm-up and sampling, compiling left out.
"""
import json
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro import sample
from numpyro.infer import MCMC, NUTS

numpyro.enable_x64()


def predictor(d):
    return sample("a", dist.Normal(0, 10)) + d["X"] @ sample("b", dist.Normal(0, 5).expand([d["X"].shape[1]]))


def regression(d):
    sample("y", dist.Normal(predictor(d), sample("sigma", dist.Exponential(0.2))), obs=d["y"])


def logistic(d):
    sample("y", dist.BernoulliLogits(predictor(d)), obs=d["y"])


def hierarchy(d):
    a, b = sample("a", dist.Normal(0, 5)), sample("b", dist.Normal(0, 5))
    effects = sample("tau", dist.HalfNormal(2)) * sample("z", dist.Normal().expand([d["J"]]))
    rate = a + b * d["x"] + effects[d["group"] - 1]
    numpyro.factor("y", jnp.sum(d["y"] * rate - jnp.exp(rate)))


def volatility(d):
    omega = sample("omega", dist.Exponential(1))
    persistence, share = sample("persistence", dist.Uniform()), sample("share", dist.Uniform())

    def step(v, y):
        return omega + persistence * (share * y**2 + (1 - share) * v), v

    sample("y", dist.Normal(0, jnp.sqrt(jax.lax.scan(step, 1.0, d["y"])[1])), obs=d["y"])


def mixture(d):
    mu = sample("mu", dist.ImproperUniform(dist.constraints.ordered_vector, (), (2,)))
    numpyro.factor("prior", dist.Normal(0, 5).log_prob(mu).sum())
    sigma, weight = sample("sigma", dist.LogNormal().expand([2])), sample("weight", dist.Beta(2, 2))
    first, second = (dist.Normal(mu[k], sigma[k]).log_prob(d["y"]) for k in range(2))
    numpyro.factor("y", jnp.logaddexp(jnp.log(weight) + first, jnp.log1p(-weight) + second).sum())


def schools(d):
    mu, tau = sample("mu", dist.Normal(0, 5)), sample("tau", dist.HalfCauchy(5))
    sample("y", dist.Normal(mu + tau * sample("z", dist.Normal().expand([d["J"]])), d["error"]), obs=d["y"])


name, data_path, draws_path = sys.argv[1:]
with open(data_path) as file:
    data = {key: jnp.asarray(v) if isinstance(v, list) else v for key, v in json.load(file).items()}


@jax.jit
def chain(key):
    run = MCMC(NUTS(lambda: globals()[name](data)), num_warmup=1000, num_samples=1000, progress_bar=False)
    run.run(key)
    return run.get_samples()


compiled = chain.lower(jax.random.key(0)).compile()
rows, seconds = [], 0.0
while len(rows) < 4 and seconds < 10:
    began = time.process_time()
    kept = jax.block_until_ready(compiled(jax.random.key(len(rows))))
    seconds += time.process_time() - began
    rows.append(np.column_stack([np.full(1000, len(rows) + 1), *kept.values()]))
table = np.vstack(rows)
header = ",".join([".chain", *(f"v{i}" for i in range(1, table.shape[1]))])
np.savetxt(draws_path, table, delimiter=",", header=header, comments="")
print(json.dumps({"seconds": seconds}))
