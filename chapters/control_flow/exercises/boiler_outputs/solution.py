"""`switch` has no `case _`, so the faulty modes are sent to a last branch before it sees them."""

import jax
import jax.numpy as jnp


def boiler_outputs(modes, insides):
    branches = [
        lambda inside: jnp.where(inside < 5, 3.0, 0.0),
        lambda inside: jnp.maximum(20 - inside, 0.0),
        lambda inside: 8.0,
        lambda inside: 0.0,
    ]

    def output(mode, inside):
        known = (mode >= 0) & (mode <= 2)
        return jax.lax.switch(jnp.where(known, mode, 3), branches, inside)

    return jax.vmap(output)(modes, insides)
