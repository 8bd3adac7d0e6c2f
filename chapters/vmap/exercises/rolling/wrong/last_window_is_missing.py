"""WrongShape: last window is missing"""

import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    starts = jnp.arange(signals.shape[1] - width)
    return jax.vmap(jax.vmap(f))(signals[:, starts[:, None] + jnp.arange(width)])
