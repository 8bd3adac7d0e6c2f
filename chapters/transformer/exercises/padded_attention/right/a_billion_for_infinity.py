import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    queries, keys, values = (jnp.where(real[:, None], each, 0) for each in (queries, keys, values))
    scores = jnp.where(jnp.tri(len(real), dtype=bool) & real, queries @ keys.T / keys.shape[1] ** 0.5, -1e9)
    return jnp.where(real[:, None], jax.nn.softmax(scores) @ values, 0)
