"""NotFinite: holds nan"""

import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    n = signals.shape[1]
    positions = jnp.arange(n - width + 1)[:, None] + jnp.arange(width)
    windows = jnp.einsum("bn,swn->bsw", signals, jax.nn.one_hot(positions, n))
    return jax.vmap(jax.vmap(f))(windows)
