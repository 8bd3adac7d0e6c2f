import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    def step(on, reading):
        new = jnp.where(reading < low, 1, jnp.where(reading > high, 0, on))
        return new, new

    return jax.lax.scan(step, 0, readings)[1]
