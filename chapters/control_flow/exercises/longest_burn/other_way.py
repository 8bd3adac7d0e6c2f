"""No loop: a running maximum finds the latest False, and a run is the distance back to it."""

import jax
import jax.numpy as jnp


def longest_burn(burning):
    positions = jnp.arange(len(burning))
    last_off = jax.lax.cummax(jnp.where(burning, -1, positions))
    return jnp.max(positions - last_off)
