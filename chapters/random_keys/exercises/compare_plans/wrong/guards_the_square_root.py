"""BrokenRule: `errors[1]`"""

import jax
import jax.numpy as jnp


def compare_plans(simulate, key, plans, n):
    all_plans = jax.vmap(simulate, in_axes=(None, 0))
    outcomes = jax.vmap(all_plans, in_axes=(0, None))(jax.random.split(key, n), plans)
    differences = outcomes - outcomes[:, :1]
    return differences.mean(axis=0), jnp.sqrt(differences.var(axis=0, ddof=1) / n + 1e-8)
