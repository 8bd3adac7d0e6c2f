"""Raised: make one decision"""

import jax
import jax.numpy as jnp


def boiler_outputs(m, t):
    return jax.lax.switch(m, [jnp.sin, jnp.cos], t)
