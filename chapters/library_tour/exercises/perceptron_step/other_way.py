"""`signs` is the difference of two one-hot vectors, so no update by index is needed."""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    W, b = params["W"], params["b"]
    signs = jax.nn.one_hot(label, len(b)) - jax.nn.one_hot(jnp.argmax(W @ pixels + b), len(b))
    return {"W": (W + signs[:, None] * pixels).clip(-3, 3), "b": (b + signs).clip(-3, 3)}
