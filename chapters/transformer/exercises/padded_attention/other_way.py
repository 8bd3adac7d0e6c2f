"""Let the padding see itself, and nothing else. Then no row is empty, and the padding gets its own value,
which we have set to 0. This works with JAX's own function, which needs an axis for the heads.
"""

import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    cleaned = (jnp.where(real[:, None], each, 0)[:, None] for each in (queries, keys, values))
    mask = (real[:, None] & real[None, :]) | jnp.eye(len(real), dtype=bool)
    return jax.nn.dot_product_attention(*cleaned, mask=mask, is_causal=True)[:, 0]
