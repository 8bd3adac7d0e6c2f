"""WrongValues: one pair's mean is 0"""

import jax.numpy as jnp


def haar_step(s):
    new = jnp.zeros_like(s).at[::2].set((s[::2] + s[1::2]) / 2).at[1::2].set(s[1::2] - s[::2])
    return jnp.where(new != 0, new, s)
