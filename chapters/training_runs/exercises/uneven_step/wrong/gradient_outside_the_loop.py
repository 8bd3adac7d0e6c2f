"""LargeIntermediate: inside the loop"""

import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def uneven_step(model, optimiser, xs, ys, real):
    def mean_loss(model):
        used, predictions = jax.lax.scan(lambda model, x: (model, model(x)), model, xs)
        nnx.update(model, nnx.state(used, nnx.Not(nnx.Param)))
        return jnp.mean((predictions - ys) ** 2, where=real)

    loss, grads = nnx.value_and_grad(mean_loss)(model)
    optimiser.update(model, grads)
    return loss
