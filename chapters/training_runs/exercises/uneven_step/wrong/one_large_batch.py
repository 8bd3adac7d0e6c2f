"""WrongValues: only one call"""

import jax.numpy as jnp
from flax import nnx


@nnx.jit
def uneven_step(model, optimiser, xs, ys, real):
    loss, grads = nnx.value_and_grad(lambda model: jnp.mean((model(xs) - ys) ** 2, where=real))(model)
    optimiser.update(model, grads)
    return loss
