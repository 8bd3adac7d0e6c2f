"""WrongValues: were kept"""

import jax


@jax.jit(static_argnames=("seconds", "unit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
    return speeds.max()
