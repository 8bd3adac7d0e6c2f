"""The Jacobian of an iterative Kepler solver is taken in reverse mode."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "reverse-while"
SILENT = False


def broken():
    class Orbit:
        def anomaly(self, p):
            mean, e = p
            return lax.while_loop(  # <- here
                lambda a: jnp.abs(a - e * jnp.sin(a) - mean) > 1e-5,
                lambda a: mean + e * jnp.sin(a),
                mean,
            )

    return jax.jacrev(Orbit().anomaly), (jnp.array([1.0, 0.2]),)


def fixed():
    class Orbit:
        def anomaly(self, p):
            mean, e = p
            return lax.while_loop(
                lambda a: jnp.abs(a - e * jnp.sin(a) - mean) > 1e-5,
                lambda a: mean + e * jnp.sin(a),
                mean,
            )

    return jax.jacfwd(Orbit().anomaly), (jnp.array([1.0, 0.2]),)
