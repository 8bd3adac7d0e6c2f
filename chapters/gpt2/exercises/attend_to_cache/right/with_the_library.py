import jax
import jax.numpy as jnp


def attend_to_cache(query, keys, values, first, last):
    keys, values = (jnp.roll(jnp.nan_to_num(each), -first, axis=0) for each in (keys, values))
    mask = jnp.arange(len(keys)) <= last - first
    return jax.nn.dot_product_attention(query[None], keys, values, mask=mask[None, None])[0]
