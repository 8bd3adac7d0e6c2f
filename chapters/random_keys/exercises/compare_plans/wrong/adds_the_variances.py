"""BrokenRule: Subtract within each trial first"""

import jax
import jax.numpy as jnp
from jax import random as r


def compare_plans(f, key, plans, n):
    cell = lambda i, j: f(r.fold_in(key, i), plans[j])
    y = jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(len(plans))))(jnp.arange(n))
    d = y - y[:, :1]
    return d.mean(0), jnp.sqrt((y.var(0, ddof=1) + y[:, 0].var(ddof=1)) / n)
