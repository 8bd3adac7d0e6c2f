"""Do by hand what `nnx.jit` does: return the state from `jax.jit`, and write it back with `nnx.update`."""

import jax
import optax
from flax import nnx


@jax.jit
def pure_step(model, optimiser, xs, ys):
    loss, grads = nnx.value_and_grad(lambda m: optax.squared_error(m(xs), ys[:, None]).mean())(model)
    optimiser.update(model, grads)
    return nnx.state((model, optimiser)), loss, optax.tree.norm(grads)


def regression_step(model, optimiser, xs, ys):
    state, loss, norm = pure_step(model, optimiser, xs, ys)
    nnx.update((model, optimiser), state)
    return loss, norm
