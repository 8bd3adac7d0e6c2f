"""One input feeds m outputs, so one forward pass gives them all. Reverse mode would need m."""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    def distances(t):
        return jnp.linalg.norm(path(t) - microphones, axis=1)

    return jax.jvp(distances, (t,), (1.0,))[1]
