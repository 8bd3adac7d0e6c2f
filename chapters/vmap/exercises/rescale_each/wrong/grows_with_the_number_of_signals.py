"""ProgramGrows: over = signals"""

import jax.numpy as jnp


def rescale_each(s):
    return jnp.stack([(r - r.min()) / (r.max() - r.min()) for r in s])
