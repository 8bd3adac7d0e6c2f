"""The result is a table of every signal with every start, so this is the all-pairs pattern. Broadcasting
could not do it, because you cannot add an `axis=` to someone else's `f`.
"""

import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    def at(signal, start):
        return f(signal[start + jnp.arange(width)])

    starts = jnp.arange(signals.shape[1] - width + 1)
    along = jax.vmap(at, in_axes=(None, 0))
    return jax.vmap(along, in_axes=(0, None))(signals, starts)
