"""A Q-learning target is held fixed by stop_gradient, and actions come from argmax."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def td_loss(params, state, after):
        action = jnp.argmax(after @ params["online"])
        target = 1 + 0.9 * lax.stop_gradient(after @ params["target"])[action]
        return (target - (state @ params["online"])[0]) ** 2

    params = {"online": jnp.array([[0.1, 0.2], [0.3, 0.1]]), "target": jnp.ones((2, 2))}
    return jax.jit(jax.grad(td_loss)), (params, jnp.ones(2), jnp.array([0.5, 2.0]))
