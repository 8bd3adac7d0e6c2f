"""jax.debug.print is the right way to print from a scan body."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def total(xs):
        def add(s, x):
            jax.debug.print("so far {}", s + x)
            return s + x, None

        return lax.scan(add, 0.0, xs)[0]

    return total, (jnp.arange(3.0),)
