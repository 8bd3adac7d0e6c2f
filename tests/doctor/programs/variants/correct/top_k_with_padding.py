"""nonzero is given a size and a fill value, and the padding is masked."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def mean_of_peaks(x):
        (where,) = jnp.nonzero(x > 1, size=4, fill_value=-1)
        return jnp.sum(jnp.where(where >= 0, x[where], 0)) / jnp.sum(where >= 0)

    return mean_of_peaks, (jnp.array([0.0, 2.0, 0.5, 3.0, 0.1]),)
