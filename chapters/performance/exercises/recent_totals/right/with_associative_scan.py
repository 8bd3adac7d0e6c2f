import jax
import jax.numpy as jnp


def recent_totals(c, w):
    t, i = (jax.lax.associative_scan(jnp.add, c), jnp.arange(len(c)))
    return t - jnp.where(i >= w, t[i - w], 0)
