"""Keep only the scores, and then replay as far as the best. A pure run can always be replayed."""

import jax
import jax.numpy as jnp


def keep_best(step, score, params, batches):
    def advance(params, batch):
        params = step(params, batch)
        return params, score(params)

    scores = jnp.append(score(params), jax.lax.scan(advance, params, batches)[1])
    return jax.lax.fori_loop(0, jnp.nanargmin(scores), lambda i, p: step(p, batches[i]), params)
