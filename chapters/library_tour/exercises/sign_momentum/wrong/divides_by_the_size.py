"""WrongValues: very small"""

import jax
import jax.numpy as jnp
import optax


def sign_momentum(rate, decay):
    def update(gradients, state, params=None):
        state = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, state, gradients)
        return jax.tree.map(lambda m: -rate * m / (jnp.abs(m) + 1e-12), state), state

    return optax.GradientTransformation(lambda params: jax.tree.map(jnp.zeros_like, params), update)
