"""A Hessian goes through a series summed until its terms are small."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "reverse-while"
SILENT = False


def broken():
    def exponential(x):
        def add(state):
            n, term, total = state
            return n + 1, term * x / n, total + term

        return lax.while_loop(lambda s: jnp.abs(s[1]) > 1e-6, add, (1.0, 1.0, 0.0))[2]  # <- here

    return jax.hessian(lambda v: exponential(v.sum())), (jnp.array([0.2, 0.3]),)


def fixed():
    def exponential(x):
        def add(state):
            n, term, total = state
            return n + 1, term * x / n, total + term

        return lax.fori_loop(0, 15, lambda _, s: add(s), (1.0, 1.0, 0.0))[2]

    return jax.hessian(lambda v: exponential(v.sum())), (jnp.array([0.2, 0.3]),)
