"""BrokenRule: subtract their mean"""

import jax
import jax.numpy as jnp


def compare_plans(simulate, key, plans, n):
    keys = jax.random.split(key, n)
    outcomes = jax.vmap(jax.vmap(simulate, (None, 0)), (0, None))(keys, plans)
    differences = outcomes - outcomes[:, :1]
    gaps = differences.mean(axis=0)
    variance = jnp.maximum((differences**2).mean(axis=0) - gaps**2, 0)
    return gaps, jnp.sqrt(variance / (n - 1))
