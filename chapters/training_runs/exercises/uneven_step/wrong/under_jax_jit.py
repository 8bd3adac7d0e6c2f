"""WrongValues: compile it with `nnx.jit`"""

import jax
import jax.numpy as jnp
from flax import nnx


@jax.jit
def uneven_step(model, optimiser, xs, ys, real):
    count = real.sum()

    def share_of_loss(model, xs, ys, real):
        return jnp.where(real, (model(xs) - ys) ** 2, 0).sum() / count

    def add_one(carry, batch):
        model, total = carry
        loss, grads = nnx.value_and_grad(share_of_loss)(model, *batch)
        return (model, jax.tree.map(jnp.add, total, grads)), loss

    zeros = jax.tree.map(jnp.zeros_like, nnx.state(model, nnx.Param))
    (used, grads), losses = jax.lax.scan(add_one, (model, zeros), (xs, ys, real))
    nnx.update(model, nnx.state(used))
    optimiser.update(model, grads)
    return losses.sum()
