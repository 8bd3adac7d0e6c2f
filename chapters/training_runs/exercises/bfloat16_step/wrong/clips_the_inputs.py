"""WrongValues: too large for float16"""

import jax
import jax.numpy as jnp


def bfloat16_step(predict, params, xs, ys, rate):
    def halve(array):
        return array.astype(jnp.bfloat16) if jnp.issubdtype(array.dtype, jnp.floating) else array

    def mean_loss(params):
        predictions = predict(jax.tree.map(halve, params), halve(jnp.clip(xs, -1000, 1000)))
        return jnp.mean((predictions.astype(jnp.float32) - ys) ** 2)

    loss, grads = jax.value_and_grad(mean_loss)(params)
    return jax.tree.map(lambda weight, grad: weight - rate * grad, params, grads), loss
