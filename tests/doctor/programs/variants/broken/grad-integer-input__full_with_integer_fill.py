"""A starting guess made by jnp.full with an integer is differentiated."""

import jax
import jax.numpy as jnp

KIND = "grad-integer-input"
SILENT = False


def broken():
    def rosenbrock(p):
        return (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2

    def search(n):
        p = jnp.full(n, 2)
        return p - 1e-3 * jax.jit(jax.grad(rosenbrock))(p)  # <- here

    return search, (2,)


def fixed():
    def rosenbrock(p):
        return (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2

    def search(n):
        p = jnp.full(n, 2.0)
        return p - 1e-3 * jax.jit(jax.grad(rosenbrock))(p)

    return search, (2,)
