"""A learning rate is changed in place between donated steps, which works because it lives in the state."""

from functools import partial

import jax
import jax.numpy as jnp
import optax


def fixed():
    tx = optax.inject_hyperparams(optax.sgd)(learning_rate=0.1, momentum=0.9)

    @partial(jax.jit, donate_argnums=0)
    def step(w, state):
        updates, state = tx.update(jax.grad(lambda w: jnp.sum((w - 2) ** 2))(w), state)
        return optax.apply_updates(w, updates), state

    def train():
        w = jnp.zeros(3)
        state = tx.init(w)
        for n in range(15):
            state.hyperparams["learning_rate"] = jnp.float32(0.1 * 0.9**n)
            w, state = step(w, state)
        return w

    return train, ()
