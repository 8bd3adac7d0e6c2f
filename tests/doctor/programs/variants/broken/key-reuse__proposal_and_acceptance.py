"""A vmapped Metropolis step uses one key for both its proposal and its acceptance test."""

import jax
import jax.numpy as jnp

KIND = "key-reuse"
SILENT = True


def broken():
    def metropolis(key, x):
        proposal = x + jax.random.normal(key)
        u = jax.random.uniform(key)  # <- here
        return jnp.where(u < jnp.exp(0.5 * (x**2 - proposal**2)), proposal, x)

    return jax.jit(jax.vmap(metropolis)), (jax.random.split(jax.random.key(1), 4), jnp.zeros(4))


def fixed():
    def metropolis(key, x):
        key, accept_key = jax.random.split(key)
        proposal = x + jax.random.normal(key)
        u = jax.random.uniform(accept_key)
        return jnp.where(u < jnp.exp(0.5 * (x**2 - proposal**2)), proposal, x)

    return jax.jit(jax.vmap(metropolis)), (jax.random.split(jax.random.key(1), 4), jnp.zeros(4))
