"""No filter by path is needed if you update the part itself. The gradients have the same names as the
model, so `grads[name]` matches the part's parameters.
"""

import jax
import jax.numpy as jnp
from flax import nnx


def tune_part(model, name, xs, ys, rate):
    copy = nnx.clone(model)
    part = getattr(copy, name)
    copy.eval()
    part.train()
    grads = nnx.grad(lambda m: jnp.square(m(xs) - ys).mean())(copy)
    nnx.update(part, jax.tree.map(lambda p, g: p - rate * g, nnx.state(part, nnx.Param), grads[name]))
    return copy
