"""Under jit the bound of a fori_loop is traced, which stops reverse mode."""

import jax
from jax import lax

KIND = "reverse-while"
SILENT = False


def broken():
    def yield_after(rate, years):
        return lax.fori_loop(0, years, lambda _, x: x * (1 + rate), 1.0)  # <- here

    return jax.jit(jax.grad(yield_after)), (0.05, 6)


def fixed():
    def yield_after(rate, years):
        return lax.fori_loop(0, years, lambda _, x: x * (1 + rate), 1.0)

    return jax.jit(jax.grad(yield_after), static_argnums=1), (0.05, 6)
