import jax
import jax.numpy as jnp


def relay_states(readings, low, high):
    def step(states, reading):
        on = states[-1]
        if reading < low:
            on = True
        elif reading > high:
            on = False
        return jnp.append(states, on), None

    states, _ = jax.lax.scan(step, jnp.array([False]), readings)
    return states[1:]
