"""An Optax optimiser, which is a pair of functions, is passed to a jitted step."""

import jax
import jax.numpy as jnp

KIND = "not-a-pytree"
SILENT = False


def broken():
    import optax

    def step(optimiser, w, state):
        updates, state = optimiser.update(2 * w, state)
        return optax.apply_updates(w, updates), state

    def train(w):
        optimiser = optax.sgd(0.1)
        return jax.jit(step)(optimiser, w, optimiser.init(w))  # <- here

    return train, (jnp.ones(2),)


def fixed():
    import optax

    def step(optimiser, w, state):
        updates, state = optimiser.update(2 * w, state)
        return optax.apply_updates(w, updates), state

    def train(w):
        optimiser = optax.sgd(0.1)
        return jax.jit(step, static_argnums=0)(optimiser, w, optimiser.init(w))

    return train, (jnp.ones(2),)
