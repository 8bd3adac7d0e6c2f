import jax
import jax.numpy as jnp
from flax import nnx


@nnx.jit
def regression_step(model, optimiser, xs, ys):
    graphdef, params, rest = nnx.split(model, nnx.Param, ...)

    def loss_of(params):
        errors = nnx.merge(graphdef, params, rest)(xs).ravel() - ys
        return errors @ errors / len(ys)

    loss, grads = jax.value_and_grad(loss_of)(params)
    optimiser.update(model, grads)
    return loss, jnp.linalg.norm(jnp.concatenate([g.ravel() for g in jax.tree.leaves(grads)]))
