import jax
import jax.numpy as jnp


def count_votes(v, n):
    return jax.lax.scan(lambda c, k: (c.at[k].add(1), None), jnp.zeros(n), v)[0]
