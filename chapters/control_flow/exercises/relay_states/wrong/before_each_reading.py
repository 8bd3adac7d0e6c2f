"""WrongValues: before each reading"""

import jax


def relay_states(readings, low, high):
    def step(on, reading):
        new = (reading < low) | (on & (reading <= high))
        return new, on

    return jax.lax.scan(step, False, readings)[1]
