"""WrongValues: are padding"""

import jax.numpy as jnp


def entry_rows(p, nse):
    return jnp.repeat(jnp.arange(len(p) - 1), jnp.diff(p), total_repeat_length=nse)
