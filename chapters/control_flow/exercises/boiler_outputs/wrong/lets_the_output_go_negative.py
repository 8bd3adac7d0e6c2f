"""WrongValues: returned = -3.0
wanted = 0.0
"""

import jax
import jax.numpy as jnp


def boiler_outputs(modes, insides):
    branches = [lambda t: jnp.where(t < 5, 3.0, 0.0), lambda t: 20 - t, lambda t: 8.0, lambda t: 0.0]
    return jax.vmap(lambda mode, t: jax.lax.switch(jnp.where(mode < 0, 3, mode), branches, t))(modes, insides)
