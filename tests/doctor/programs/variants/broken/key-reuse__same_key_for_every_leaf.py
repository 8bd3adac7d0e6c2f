"""tree.map gives every parameter the same noise."""

import jax
import jax.numpy as jnp

KIND = "key-reuse"
SILENT = True


def broken():
    def perturb(key, params):
        return jax.tree.map(lambda w: w + 0.1 * jax.random.normal(key, w.shape), params)  # <- here

    return jax.jit(perturb), (jax.random.key(3), {"u": jnp.zeros(3), "v": jnp.zeros(3)})


def fixed():
    def perturb(key, params):
        keys = dict(zip(params, jax.random.split(key, len(params)), strict=True))
        return jax.tree.map(lambda k, w: w + 0.1 * jax.random.normal(k, w.shape), keys, params)

    return jax.jit(perturb), (jax.random.key(3), {"u": jnp.zeros(3), "v": jnp.zeros(3)})
