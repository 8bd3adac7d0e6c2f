"""BrokenRule: rule out half"""

import jax
import jax.numpy as jnp


def smallest_boiler(ok, most):
    return jax.lax.while_loop(lambda n: ~ok(n), lambda n: n + 1, jnp.array(0))
