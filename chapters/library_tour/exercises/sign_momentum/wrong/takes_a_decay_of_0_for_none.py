"""WrongValues: `decay` is 0"""

import jax
import jax.numpy as jnp
import optax


def sign_momentum(rate, decay=None):
    decay = decay or 0.9

    def update(gradients, state, params=None):
        state = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, state, gradients)
        return jax.tree.map(lambda m: -rate * jnp.sign(m), state), state

    return optax.GradientTransformation(lambda params: jax.tree.map(jnp.zeros_like, params), update)
