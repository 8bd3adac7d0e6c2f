"""Edge and periodic boundaries are requested with the clip and wrap modes."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def neighbours(x):
        i = jnp.arange(x.size) + 2
        return (
            x.at[i].get(mode="clip"),
            jnp.take(x, i, mode="wrap"),
            jnp.take(x, i, mode="fill", fill_value=0),
        )

    return neighbours, (jnp.arange(5.0),)
