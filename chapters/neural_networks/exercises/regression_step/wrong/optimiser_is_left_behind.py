"""WrongValues: forgot its history"""

import jax
import optax
from flax import nnx


@jax.jit
def pure_step(model, optimiser, xs, ys):
    loss, grads = nnx.value_and_grad(lambda m: optax.squared_error(m(xs), ys[:, None]).mean())(model)
    optimiser.update(model, grads)
    return nnx.state(model), loss, optax.tree.norm(grads)


def regression_step(model, optimiser, xs, ys):
    state, loss, norm = pure_step(model, optimiser, xs, ys)
    nnx.update(model, state)
    return loss, norm
