"""Differentiate by the bfloat16 copy, and convert the gradients yourself. They take half the memory until
the update.
"""

import jax
import jax.numpy as jnp


def bfloat16_step(predict, params, xs, ys, rate):
    if jnp.issubdtype(xs.dtype, jnp.floating):
        xs = xs.astype(jnp.bfloat16)
    copy = jax.tree.map(lambda weight: weight.astype(jnp.bfloat16), params)

    def mean_loss(copy):
        return jnp.mean((predict(copy, xs).astype(jnp.float32) - ys) ** 2)

    loss, grads = jax.value_and_grad(mean_loss)(copy)
    return jax.tree.map(lambda weight, grad: weight - rate * grad.astype(jnp.float32), params, grads), loss
