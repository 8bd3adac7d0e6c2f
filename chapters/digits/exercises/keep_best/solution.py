"""The loop does not really stop, so under `vmap` every run can have its own best step. The strict `<` keeps
the earlier of a tie, and is false for NaN. The best score has now been chosen for its luck, so it flatters
the model, and only a test part can give a fair one.
"""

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

    (_, best, _), _ = jax.lax.scan(advance, (params, params, score(params)), batches)
    return best
