"""A simulation returns both the final state and the history of its scan to grad."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def final_savings(rate, deposits):
        def month(total, deposit):
            total = total * (1 + rate) + deposit
            return total, total

        return lax.scan(month, 0.0, deposits)  # <- here

    return jax.grad(final_savings), (0.01, jnp.ones(4))


def fixed():
    def final_savings(rate, deposits):
        def month(total, deposit):
            total = total * (1 + rate) + deposit
            return total, total

        return lax.scan(month, 0.0, deposits)[0]

    return jax.grad(final_savings), (0.01, jnp.ones(4))
