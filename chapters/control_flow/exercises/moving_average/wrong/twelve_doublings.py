"""WrongValues: thousands of readings"""

import jax.numpy as jnp


def moving_average(xs, alpha):
    ys = jnp.concatenate([xs[:1], alpha * xs[1:]])
    decay = 1 - alpha
    for level in range(12):
        shift = 2**level
        if shift < len(xs):
            ys = ys + decay * jnp.pad(ys[:-shift], (shift, 0))
            decay = decay * decay
    return ys
