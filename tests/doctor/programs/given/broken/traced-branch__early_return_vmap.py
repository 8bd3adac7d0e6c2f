"""A function with an early return works on one value but fails under vmap."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/24740"
KIND = "traced-branch"
SILENT = False


def broken():
    def years_to_double(rate):
        money = 1.0
        for year in range(1, 6):
            money = money * (1 + rate)
            if money >= 2:  # <- here
                return year
        return -1

    return jax.vmap(years_to_double), (jnp.array([0.05, 0.3, 0.5]),)


def fixed():
    def years_to_double(rate):
        doubled = (1 + rate) ** jnp.arange(1, 6) >= 2
        return jnp.where(doubled.any(), jnp.argmax(doubled) + 1, -1)

    return jax.vmap(years_to_double), (jnp.array([0.05, 0.3, 0.5]),)
