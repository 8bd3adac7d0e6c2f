"""A scan body takes its many substeps with a Python while loop."""

import jax.numpy as jnp
from jax import lax

KIND = "unrolled-loop"
SILENT = True


def broken():
    def frame(angle, _):
        t = 0.0
        while t < 1.0:  # <- here
            angle = angle - 0.005 * jnp.sin(angle)
            t += 0.005
        return angle, angle

    return lambda angle: lax.scan(frame, angle, length=3)[1], (jnp.float32(1),)


def fixed():
    def frame(angle, _):
        angle = lax.fori_loop(0, 200, lambda _, a: a - 0.005 * jnp.sin(a), angle)
        return angle, angle

    return lambda angle: lax.scan(frame, angle, length=3)[1], (jnp.float32(1),)
