"""WrongValues: The starting parameters count too"""

import jax
import jax.numpy as jnp


def keep_best(step, score, params, batches):
    def advance(carry, batch):
        params, best, lowest = carry
        params = step(params, batch)
        latest = score(params)
        better = latest < lowest
        best = jax.tree.map(lambda new, old: jnp.where(better, new, old), params, best)
        return (params, best, jnp.where(better, latest, lowest)), None

    (last, best, _), _ = jax.lax.scan(advance, (params, params, jnp.inf), batches)
    return best
