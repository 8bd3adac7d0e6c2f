"""WrongValues: close together"""

import jax.numpy as jnp


def haar_step(signal):
    pairs = jnp.reshape(signal, (-1, 2))
    mean = pairs.mean(axis=1)
    return jnp.stack([mean, 2 * (mean - pairs[:, 0])], axis=1).ravel()
