"""WrongValues: means come first"""

import jax.numpy as jnp


def haar_step(s):
    return jnp.append((s[::2] + s[1::2]) / 2, s[1::2] - s[::2])
