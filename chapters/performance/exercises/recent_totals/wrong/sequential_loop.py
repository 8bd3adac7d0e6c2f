"""BrokenRule: sequential loop"""

import jax
import jax.numpy as jnp


def recent_totals(c, w):
    return jax.lax.fori_loop(
        0, w, lambda s, t: t + jnp.where(jnp.arange(len(c)) >= s, jnp.roll(c, s), 0), 0 * c
    )
