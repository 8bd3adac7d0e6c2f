"""One boolean goes into each step and one comes out. The history is in the outputs."""

import jax


def relay_states(readings, low, high):
    def step(on, reading):
        on = (reading < low) | (on & (reading <= high))
        return on, on

    _, states = jax.lax.scan(step, False, readings)
    return states
