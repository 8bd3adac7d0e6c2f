"""ProgramGrows: over = windows"""

import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    starts = range(signals.shape[1] - width + 1)
    return jax.vmap(lambda s: jnp.stack([f(s[i : i + width]) for i in starts]))(signals)
