"""NotFinite: still reaches the gradient"""

import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    outsides = jnp.where(jnp.isnan(outsides), 0, outsides)

    def step(i, inside):
        return jnp.where(i < count, inside + rate * (outsides[i] - inside), inside)

    return jax.lax.fori_loop(0, len(outsides), step, start)
