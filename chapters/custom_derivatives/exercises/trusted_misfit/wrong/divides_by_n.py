"""WrongValues: not by n"""

import jax


def trusted_misfit(levels, readings):
    stop, e = jax.lax.stop_gradient, levels - readings
    t = 1 / (1 + e**2)
    return (stop(t) * e**2).mean()
