"""Orders are rounded up to whole crates inside a scan, so gradient descent never moves the order size."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "zero-gradient"
SILENT = True


def broken():
    def waste(order, demand):
        def week(stock, sold):
            delivered = 6 * jnp.ceil(order / 6)  # <- here
            stock = stock + delivered - sold
            return stock, stock**2

        return lax.scan(week, 0.0, demand)[1].mean()

    slope = jax.jit(jax.grad(waste))

    def tune(order, demand):
        for _ in range(3):
            order = order - 0.01 * slope(order, demand)
        return order

    return tune, (jnp.float32(14), jnp.array([8.0, 11.0, 9.0]))


def fixed():
    def waste(order, demand):
        def week(stock, sold):
            delivered = order
            stock = stock + delivered - sold
            return stock, stock**2

        return lax.scan(week, 0.0, demand)[1].mean()

    slope = jax.jit(jax.grad(waste))

    def tune(order, demand):
        for _ in range(3):
            order = order - 0.01 * slope(order, demand)
        return order

    return tune, (jnp.float32(14), jnp.array([8.0, 11.0, 9.0]))
