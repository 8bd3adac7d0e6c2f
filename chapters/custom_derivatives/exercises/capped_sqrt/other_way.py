"""Take the value from one function, and add a zero that has the slope of another."""

import jax
import jax.numpy as jnp


def capped_sqrt(x):
    stand_in = jnp.where(x < 0.0025, 10 * x, jnp.sqrt(jnp.where(x < 0.0025, 1, x)))
    return jnp.sqrt(jax.lax.stop_gradient(x)) + (stand_in - jax.lax.stop_gradient(stand_in))
