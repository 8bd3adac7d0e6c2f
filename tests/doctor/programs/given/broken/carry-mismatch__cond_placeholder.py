"""The do-nothing branch of a cond returns a scalar where the real branch returns a vector."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/robfiras/loco-mujoco/issues/87"
KIND = "carry-mismatch"
SILENT = False


def broken():
    @jax.jit
    def audit(day, tills):
        def count():
            return tills.sum(axis=1)

        def skip():
            return 0.0  # <- here

        return lax.cond(day % 7 == 0, count, skip)

    return audit, (14, jnp.ones((3, 2)))


def fixed():
    @jax.jit
    def audit(day, tills):
        def count():
            return tills.sum(axis=1)

        def skip():
            return jnp.zeros(len(tills))

        return lax.cond(day % 7 == 0, count, skip)

    return audit, (14, jnp.ones((3, 2)))
