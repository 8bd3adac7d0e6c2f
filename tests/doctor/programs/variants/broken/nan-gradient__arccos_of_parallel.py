"""The angle between parallel directions is finite but its derivative is infinite."""

import jax
import jax.numpy as jnp

KIND = "nan-gradient"
SILENT = True


def broken():
    def bend(direction, reference):
        cosine = direction @ reference
        return jnp.arccos(jnp.clip(cosine, -1.0, 1.0))  # <- here

    return jax.vmap(jax.jacfwd(bend), (0, None)), (jnp.array([[0.6, 0.8], [1.0, 0.0]]), jnp.array([1.0, 0.0]))


def fixed():
    def bend(direction, reference):
        cosine = direction @ reference
        return jnp.arccos(jnp.clip(cosine, -1.0 + 1e-6, 1.0 - 1e-6))

    return jax.vmap(jax.jacfwd(bend), (0, None)), (jnp.array([[0.6, 0.8], [1.0, 0.0]]), jnp.array([1.0, 0.0]))
