"""Write it for one head, and map over the heads. A score of −inf gives a weight of 0, and the sum leaves out
the unused slots' products.
"""

import jax
import jax.numpy as jnp


def attend_to_cache(query, keys, values, first, last):
    slots = jnp.arange(len(keys))
    used = (slots >= first) & (slots <= last)

    def one_head(query, keys, values):
        scores = jnp.where(used, keys @ query / len(query) ** 0.5, -jnp.inf)
        return jnp.sum(jax.nn.softmax(scores)[:, None] * values, axis=0, where=used[:, None])

    return jax.vmap(one_head, in_axes=(0, 1, 1))(query, keys, values)
