"""A running factorial overflows 32 bits partway through a series."""

import jax.numpy as jnp
from jax import lax

KIND = "precision-loss"
SILENT = True


def broken():
    def exp_series(x):
        def term(factorial, n):
            factorial = factorial * n  # <- here
            return factorial, x**n / factorial

        return 1 + lax.scan(term, 1, jnp.arange(1, 21))[1].sum()

    return exp_series, (5.0,)


def fixed():
    def exp_series(x):
        def term(factorial, n):
            factorial = factorial * n
            return factorial, x**n / factorial

        return 1 + lax.scan(term, 1.0, jnp.arange(1, 21))[1].sum()

    return exp_series, (5.0,)
