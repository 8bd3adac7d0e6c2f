"""WrongValues: clipping each entry"""

import jax


def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    return g.clip(-limit, limit).mean(0)
