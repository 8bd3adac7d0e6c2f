"""WrongValues: sums of the pixels"""

import jax.numpy as jnp


def brightest_on_ray(a, p):
    return jnp.zeros(a.shape[0]).at[a.indices[:, 0]].add(p[a.indices[:, 1]])
