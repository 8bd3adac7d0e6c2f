"""WrongValues: Entry i is the sum"""

import jax


def influences(loss, params, examples, query):
    direction = jax.grad(loss)(params, query)

    def losses(h):
        moved = jax.tree.map(lambda p, d: p + h * d, params, direction)
        return jax.vmap(loss, (None, 0))(moved, examples)

    return (losses(0.1) - losses(-0.1)) / 0.2
