"""Split the model, and use only JAX's own transformations. The parameters stay the same throughout the
loop, so only the rest of the state is carried. This version adds up plain sums, and divides at the end.
"""

import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def uneven_step(model, optimiser, xs, ys, real):
    graphdef, params, rest = nnx.split(model, nnx.Param, ...)

    def summed_loss(params, rest, i):
        copy = nnx.merge(graphdef, params, rest, copy=True)
        return jnp.sum((copy(xs[i]) - ys[i]) ** 2, where=real[i]), nnx.state(copy, nnx.Not(nnx.Param))

    def add_one(i, carry):
        rest, totals = carry
        (loss, rest), grads = jax.value_and_grad(summed_loss, has_aux=True)(params, rest, i)
        return rest, jax.tree.map(jnp.add, totals, (loss, grads))

    rest, totals = jax.lax.fori_loop(0, len(xs), add_one, (rest, jax.tree.map(jnp.zeros_like, (0.0, params))))
    loss, grads = jax.tree.map(lambda total: total / real.sum(), totals)
    nnx.update(model, rest)
    optimiser.update(model, grads)
    return loss
