"""`nnx.jit` writes the new state of the model and the optimiser back into the caller's objects. Taking column
0 stops (n, 1) and (n,) from broadcasting to (n, n). The gradients are a pytree like any other.
"""

import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def regression_step(model, optimiser, xs, ys):
    def loss_of(model):
        return jnp.mean((model(xs)[:, 0] - ys) ** 2)

    loss, grads = nnx.value_and_grad(loss_of)(model)
    optimiser.update(model, grads)
    return loss, jnp.sqrt(sum(jnp.sum(g**2) for g in jax.tree.leaves(grads)))
