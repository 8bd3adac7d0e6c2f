"""NotFinite: infinite in float32"""

import jax.numpy as jnp


def grouped_weights(queries, keys):
    repeated = jnp.repeat(keys, queries.shape[1] // keys.shape[1], axis=1)
    exps = jnp.exp(jnp.einsum("qhd,khd->hqk", queries, repeated) / jnp.sqrt(queries.shape[2]))
    return exps / exps.sum(axis=-1, keepdims=True)
