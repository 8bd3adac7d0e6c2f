"""odeint, with its inner while loops, is differentiated in reverse."""

import jax
import jax.numpy as jnp


def fixed():
    from jax.experimental.ode import odeint

    def final(rate):
        return odeint(lambda y, t, k: -k * y, jnp.ones(1), jnp.array([0.0, 1.0]), rate, rtol=1e-4)[-1, 0]

    return jax.grad(final), (0.7,)
