"""Raised: does not hold the model"""

import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def regression_step(model, optimiser, xs, ys):
    def loss_of(model):
        return jnp.mean((model(xs)[:, 0] - ys) ** 2)

    loss, grads = nnx.value_and_grad(loss_of)(model)
    optimiser.update(grads)
    return loss, jnp.sqrt(sum(jnp.sum(g**2) for g in jax.tree.leaves(grads)))
