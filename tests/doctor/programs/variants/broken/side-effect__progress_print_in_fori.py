"""A progress message in a fori_loop body is printed once and shows tracers."""

import jax
from jax import lax

KIND = "side-effect"
SILENT = True


def broken():
    def cool(temperature):
        def minute(i, t):
            t = t - 0.1 * (t - 20)
            print(f"minute {i}: {t} degrees")  # <- here
            return t

        return lax.fori_loop(0, 4, minute, temperature)

    return cool, (90.0,)


def fixed():
    def cool(temperature):
        def minute(i, t):
            t = t - 0.1 * (t - 20)
            jax.debug.print("minute {}: {} degrees", i, t)
            return t

        return lax.fori_loop(0, 4, minute, temperature)

    return cool, (90.0,)
