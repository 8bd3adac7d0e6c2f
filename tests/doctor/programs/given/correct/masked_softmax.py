"""Minus infinity deliberately masks entries of a softmax that is then differentiated."""

import jax
import jax.numpy as jnp


def fixed():
    def expected(scores, allowed):
        return jax.nn.softmax(jnp.where(allowed, scores, -jnp.inf)) @ jnp.arange(3.0)

    return jax.grad(expected), (jnp.array([1.0, 2.0, 0.5]), jnp.array([True, False, True]))
