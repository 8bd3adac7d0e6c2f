"""NumPy noise drawn inside a vmapped function is identical for every row."""

import jax
import jax.numpy as jnp
import numpy as np

SOURCE = "https://github.com/jax-ml/jax/issues/4309"
KIND = "side-effect"
SILENT = True


def broken():
    def jitter(point):
        return point + np.random.normal(size=2).astype("float32")  # <- here

    return jax.vmap(jitter), (jnp.zeros((2, 2)),)


def fixed():
    def jitter(point, key):
        return point + jax.random.normal(key, (2,))

    return jax.vmap(jitter), (jnp.zeros((2, 2)), jax.random.split(jax.random.key(0), 2))
