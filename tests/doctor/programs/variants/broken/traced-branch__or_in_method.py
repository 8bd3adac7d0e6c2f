"""A vmapped method combines two traced comparisons with `or`."""

import jax
import jax.numpy as jnp

KIND = "traced-branch"
SILENT = False


def broken():
    class Court:
        width = 8.0

        def bounce(self, x, v):
            return jnp.where(
                x < 0 or x > self.width,  # <- here
                -v,
                v,
            )

    return jax.vmap(Court().bounce), (jnp.array([-1.0, 3.0, 9.0]), jnp.ones(3))


def fixed():
    class Court:
        width = 8.0

        def bounce(self, x, v):
            return jnp.where(
                (x < 0) | (x > self.width),
                -v,
                v,
            )

    return jax.vmap(Court().bounce), (jnp.array([-1.0, 3.0, 9.0]), jnp.ones(3))
