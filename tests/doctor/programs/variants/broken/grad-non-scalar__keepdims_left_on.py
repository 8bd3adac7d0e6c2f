"""A reduction keeps its dimensions."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def energy(field):
        return jnp.sum(jnp.diff(field) ** 2, keepdims=True)  # <- here

    def relax(field):
        return lax.fori_loop(0, 3, lambda _, f: f - 0.1 * jax.grad(energy)(f), field)

    return relax, (jnp.arange(6.0).reshape(2, 3),)


def fixed():
    def energy(field):
        return jnp.sum(jnp.diff(field) ** 2)

    def relax(field):
        return lax.fori_loop(0, 3, lambda _, f: f - 0.1 * jax.grad(energy)(f), field)

    return relax, (jnp.arange(6.0).reshape(2, 3),)
