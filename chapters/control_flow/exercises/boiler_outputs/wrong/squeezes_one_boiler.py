"""WrongShape: one boiler"""

import jax.numpy as jnp


def boiler_outputs(modes, insides):
    table = jnp.stack(
        [jnp.where(insides < 5, 3.0, 0.0), jnp.maximum(20 - insides, 0), jnp.full_like(insides, 8)], axis=1
    )
    chosen = jnp.take_along_axis(table, modes.clip(0, 2)[:, None], axis=1)
    return jnp.where(((modes >= 0) & (modes <= 2))[:, None], chosen, 0).squeeze()
