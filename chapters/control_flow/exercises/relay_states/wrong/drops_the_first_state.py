"""WrongShape: need no `[1:]`"""

import jax


def relay_states(readings, low, high):
    def step(on, reading):
        new = (reading < low) | (on & (reading <= high))
        return new, new

    return jax.lax.scan(step, False, readings)[1][1:]
