import jax.numpy as jnp


def recent_totals(c, w):
    t = jnp.cumulative_sum(c, include_initial=True)
    return t[1:] - t[jnp.maximum(jnp.arange(1, len(t)) - w, 0)]
