"""Total cable length between towns has a NaN gradient because each town is at distance zero from itself."""

import jax
import jax.numpy as jnp
import numpy as np

SOURCE = "https://github.com/jax-ml/jax/issues/3407"
KIND = "nan-gradient"
SILENT = True


def broken():
    def distances(towns):
        gaps = towns[:, None] - towns[None]
        return jnp.sqrt(jnp.sum(gaps**2, -1))  # <- here

    def cable(towns):
        return jnp.triu(distances(towns), 1).sum()

    return jax.jit(jax.grad(cable)), (jnp.array([[0.0, 1.0], [3.0, 5.0], [4.0, 0.0]]),)


def fixed():
    def cable(towns):
        a, b = np.triu_indices(len(towns), 1)
        return jnp.sqrt(jnp.sum((towns[a] - towns[b]) ** 2, -1)).sum()

    return jax.jit(jax.grad(cable)), (jnp.array([[0.0, 1.0], [3.0, 5.0], [4.0, 0.0]]),)
