import jax
import jax.numpy as jnp
import optax
from flax import nnx


def tune_part(model, name, xs, ys, rate):
    copy = jax.tree.map(lambda leaf: leaf, model)
    copy.eval()
    getattr(copy, name).train()
    wrt = nnx.All(nnx.Param, lambda path, variable: path[0] == name)
    grads = nnx.grad(lambda m: jnp.mean((m(xs) - ys) ** 2), argnums=nnx.DiffState(0, wrt))(copy)
    nnx.Optimizer(copy, optax.sgd(rate), wrt=wrt).update(copy, grads)
    return copy
