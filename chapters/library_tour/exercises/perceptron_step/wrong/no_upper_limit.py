"""WrongValues: both are clipped"""

import jax
import jax.numpy as jnp


def perceptron_step(params, pixels, label):
    guess = jnp.argmax(params["W"] @ pixels + params["b"])
    signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].add(-1.0)
    return jax.tree.map(
        lambda p, d: jnp.clip(p + d, min=-3), params, dict(W=jnp.outer(signs, pixels), b=signs)
    )
