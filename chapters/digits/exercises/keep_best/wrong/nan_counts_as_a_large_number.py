"""WrongValues or NotFinite: very large"""

import jax
import jax.numpy as jnp


def keep_best(step, score, params, batches):
    def advance(carry, batch):
        params, best, lowest = carry
        params = step(params, batch)
        latest = jnp.nan_to_num(score(params), nan=1e9)
        better = latest < lowest
        best = jax.tree.map(lambda new, old: jnp.where(better, new, old), params, best)
        return (params, best, jnp.where(better, latest, lowest)), None

    return jax.lax.scan(advance, (params, params, score(params)), batches)[0][1]
