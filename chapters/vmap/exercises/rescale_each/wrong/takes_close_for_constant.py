"""WrongValues: parts in a million"""

import jax
import jax.numpy as jnp


def rescale_each(signals):
    def one(s):
        low, high = s.min(), s.max()
        return (s - low) / jnp.where(jnp.isclose(high, low, atol=0), 1.0, high - low)

    return jax.vmap(one)(signals)
