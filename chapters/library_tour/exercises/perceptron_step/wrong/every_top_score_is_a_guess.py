"""WrongValues: All the scores tie"""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    scores = params["W"] @ pixels + params["b"]
    signs = jax.nn.one_hot(label, len(scores)) - (scores == scores.max())
    change = {"W": jnp.outer(signs, pixels), "b": signs}
    return jax.tree.map(lambda p, d: jnp.clip(p + d, -3, 3), params, change)
