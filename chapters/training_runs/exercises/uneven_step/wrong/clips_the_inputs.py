"""WrongValues: `xs` is large"""

import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def uneven_step(model, optimiser, xs, ys, real):
    count = real.sum()

    def share_of_loss(model, xs, ys, real):
        return jnp.where(real, (model(jnp.clip(xs, -1000, 1000)) - ys) ** 2, 0).sum() / count

    def add_one(carry, batch):
        model, total = carry
        loss, grads = nnx.value_and_grad(share_of_loss)(model, *batch)
        return (model, jax.tree.map(jnp.add, total, grads)), loss

    zeros = jax.tree.map(jnp.zeros_like, nnx.state(model, nnx.Param))
    (used, grads), losses = jax.lax.scan(add_one, (model, zeros), (xs, ys, real))
    nnx.update(model, nnx.state(used))
    optimiser.update(model, grads)
    return losses.sum()
