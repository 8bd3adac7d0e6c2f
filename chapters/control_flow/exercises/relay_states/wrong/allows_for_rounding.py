"""WrongValues: very small"""

import jax


def relay_states(readings, low, high):
    def step(on, reading):
        on = (reading < low - 1e-6) | (on & (reading <= high + 1e-6))
        return on, on

    return jax.lax.scan(step, False, readings)[1]
