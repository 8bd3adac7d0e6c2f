import jax
import jax.numpy as jnp


def padded_attention(queries, keys, values, real):
    order = jnp.argsort(~real, stable=True)
    packed = (jnp.where(real[:, None], each, 0)[order, None] for each in (queries, keys, values))
    result = jax.nn.dot_product_attention(*packed, is_causal=True)[jnp.argsort(order), 0]
    return jnp.where(real[:, None], result, 0)
