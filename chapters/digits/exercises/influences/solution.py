"""The per-example gradients are the rows of the Jacobian of `losses`, so their dot products with one vector
are a Jacobian-vector product. That costs about as much as a few evaluations of the losses. The most
negative entries are the examples that push the query towards a mistake.
"""

import jax


def influences(loss, params, examples, query):
    def losses(params):
        return jax.vmap(loss, in_axes=(None, 0))(params, examples)

    direction = jax.grad(loss)(params, query)
    return jax.jvp(losses, (params,), (direction,))[1]
