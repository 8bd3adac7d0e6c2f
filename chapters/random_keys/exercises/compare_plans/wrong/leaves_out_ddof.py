"""BrokenRule: unless you pass `ddof=1`"""

import jax
import jax.numpy as jnp
from jax import random as r


def compare_plans(f, key, plans, n):
    cell = lambda i, j: f(r.fold_in(key, i), plans[j])
    y = jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(len(plans))))(jnp.arange(n))
    d = y - y[:, :1]
    return d.mean(0), d.std(0) / n**0.5
