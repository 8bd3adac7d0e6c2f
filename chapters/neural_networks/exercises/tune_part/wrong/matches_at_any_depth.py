"""WrongValues: matches at any depth"""

import jax.numpy as jnp
import optax
from flax import nnx


def tune_part(model, name, xs, ys, rate):
    copy = nnx.clone(model)
    copy.eval()
    getattr(copy, name).train()
    wrt = nnx.All(nnx.Param, nnx.PathContains(name))
    grads = nnx.grad(lambda m: jnp.mean((m(xs) - ys) ** 2))(copy)
    nnx.Optimizer(copy, optax.sgd(rate), wrt=wrt).update(copy, grads)
    return copy
