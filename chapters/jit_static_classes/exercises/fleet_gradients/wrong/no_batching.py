"""BrokenRule: and 12 for 12"""

import jax


def fleet_gradients(f, springs):
    return [jax.grad(f)(s) for s in springs]
