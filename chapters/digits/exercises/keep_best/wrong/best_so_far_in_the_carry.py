"""LargeIntermediate: best so far in the carry"""

import jax
import jax.numpy as jnp


def keep_best(step, score, params, batches):
    _, later = jax.lax.scan(lambda p, batch: (step(p, batch),) * 2, params, batches)
    every = jax.tree.map(lambda first, rest: jnp.concatenate([first[None], rest]), params, later)
    return jax.tree.map(lambda leaf: leaf[jnp.nanargmin(jax.vmap(score)(every))], every)
