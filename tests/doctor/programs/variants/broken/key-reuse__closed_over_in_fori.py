"""A fori_loop body draws from a key that it closes over, so every day has the same shock."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "key-reuse"
SILENT = True


def broken():
    @jax.jit
    def price(key):
        def day(t, p):
            shock = jax.random.normal(key)  # <- here
            return p * jnp.exp(0.02 * shock)

        return lax.fori_loop(0, 6, day, 100.0)

    return price, (jax.random.PRNGKey(3),)


def fixed():
    @jax.jit
    def price(key):
        def day(t, p):
            shock = jax.random.normal(jax.random.fold_in(key, t))
            return p * jnp.exp(0.02 * shock)

        return lax.fori_loop(0, 6, day, 100.0)

    return price, (jax.random.PRNGKey(3),)
