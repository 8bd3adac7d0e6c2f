"""The state is a pytree like the parameters, and keeps its shapes, so `scan` can carry it."""

import jax
import jax.numpy as jnp
import optax


def sign_momentum(rate, decay):
    def init(params):
        return jax.tree.map(jnp.zeros_like, params)

    def update(gradients, state, params=None):
        state = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, state, gradients)
        return jax.tree.map(lambda m: -rate * jnp.sign(m), state), state

    return optax.GradientTransformation(init, update)
