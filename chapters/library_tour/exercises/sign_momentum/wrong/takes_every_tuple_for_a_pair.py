"""Raised: 'rest'"""

import jax
import jax.numpy as jnp
import optax


def sign_momentum(rate, decay):
    def one(m, g):
        m = decay * m + (1 - decay) * g
        return -rate * jnp.sign(m), m

    def update(gradients, state, params=None):
        pairs = jax.tree.map(one, state, gradients)
        return tuple(
            jax.tree.map(lambda pair: pair[i], pairs, is_leaf=lambda x: isinstance(x, tuple)) for i in (0, 1)
        )

    return optax.GradientTransformation(lambda params: jax.tree.map(jnp.zeros_like, params), update)
