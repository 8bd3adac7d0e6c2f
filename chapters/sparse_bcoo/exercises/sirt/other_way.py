"""Let `grad` supply the transpose. `fori_loop` is a compiled loop, the subject of chapter 6."""

import jax
import jax.numpy as jnp


def sirt(matrix, readings, steps):
    sums = (matrix.sum(axis=axis).todense() for axis in (1, 0))
    r, c = (1 / jnp.where(total > 0, total, jnp.inf) for total in sums)

    def loss(x):
        return jnp.sum(r * (matrix @ x - readings) ** 2) / 2

    return jax.lax.fori_loop(0, steps, lambda _, x: x - c * jax.grad(loss)(x), jnp.zeros_like(c))
