"""WrongValues: a long time with no progress"""

import jax
import jax.numpy as jnp


def keep_best(step, score, params, batches):
    def advance(carry, batch):
        params, best, lowest, waited = carry
        params = step(params, batch)
        better = (score(params) < lowest) & (waited < 10)
        best = jax.tree.map(lambda new, old: jnp.where(better, new, old), params, best)
        return (
            params,
            best,
            jnp.where(better, score(params), lowest),
            jnp.where(better, 0, waited + 1),
        ), None

    return jax.lax.scan(advance, (params, params, score(params), 0), batches)[0][1]
