"""floor wraps a phase, and the gradient flows round it."""

import jax
import jax.numpy as jnp


def fixed():
    def loss(frequency, t):
        phase = frequency * t
        return jnp.mean((phase - jnp.floor(phase) - 0.5) ** 2)

    return jax.grad(loss), (1.3, jnp.linspace(0.1, 3, 7))
