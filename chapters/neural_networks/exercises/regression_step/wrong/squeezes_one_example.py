"""Raised: error"""

import jax
import jax.numpy as jnp
import optax
from flax import nnx


@nnx.jit
def regression_step(model, optimiser, xs, ys):
    def loss_of(model):
        return optax.squared_error(model(xs).squeeze(), ys).mean()

    loss, grads = nnx.value_and_grad(loss_of)(model)
    optimiser.update(model, grads)
    return loss, jnp.sqrt(sum(jnp.sum(g**2) for g in jax.tree.leaves(grads)))
