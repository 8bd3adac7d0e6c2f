"""Raised: any pytree"""

import jax
import jax.numpy as jnp
import optax


def sign_momentum(rate, decay):
    def signs(tree, by=-rate):
        return jax.tree.map(lambda m: by * jnp.sign(m), tree)

    def update(g, old, params=None):
        new = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, old, g)
        return -rate * jnp.sign(new), new

    return optax.GradientTransformation(lambda p: jax.tree.map(jnp.zeros_like, p), update)
