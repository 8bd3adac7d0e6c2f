"""`calories` is plain Python, so it reads the dict on every call. The weight enters the compiled program as
an input, and a new value of an input needs no new trace.
"""

import jax


def follow_profile(model, profile):
    fast = jax.jit(model)

    def calories(km):
        return fast(km, profile["kg"])

    return calories
