import jax
import jax.numpy as jnp
from jax import random as r


def compare_plans(f, key, plans, n):
    cell = lambda i, j: f(r.fold_in(key, i), plans[j])
    y = jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(len(plans))))(jnp.arange(n))
    d = y - y[:, :1]
    return [y.mean(0) - y[:, 0].mean(), d.std(0) / (n - 1) ** 0.5]
