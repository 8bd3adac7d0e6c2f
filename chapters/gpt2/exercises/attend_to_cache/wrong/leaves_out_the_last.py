"""WrongValues: slot `last`"""

import jax
import jax.numpy as jnp


def attend_to_cache(query, keys, values, first, last):
    slots = jnp.arange(len(keys))
    used = (slots >= first) & (slots < last)
    scores = jnp.einsum("hd,shd->hs", query, keys) / query.shape[1] ** 0.5
    shares = jax.nn.softmax(scores, where=used)
    return jnp.einsum("hs,shd->hd", shares, jnp.where(used[:, None, None], values, 0))
