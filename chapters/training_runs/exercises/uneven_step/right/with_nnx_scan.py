import jax
import jax.numpy as jnp
from flax import nnx


def uneven_step(model, optimiser, xs, ys, real):
    @nnx.scan(in_axes=(nnx.Carry, 0, 0, 0), out_axes=(nnx.Carry, 0))
    def add_all(carry, xs, ys, shares):
        model, total = carry
        loss, grads = nnx.value_and_grad(lambda model: shares @ (model(xs) - ys) ** 2)(model)
        return (model, jax.tree.map(jnp.add, total, grads)), loss

    zeros = jax.tree.map(jnp.zeros_like, nnx.state(model, nnx.Param))
    (_, grads), losses = add_all((model, zeros), xs, ys, real / real.sum())
    optimiser.update(model, grads)
    return losses.sum()
