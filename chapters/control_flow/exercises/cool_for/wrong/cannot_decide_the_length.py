"""Raised: cannot decide the length"""

import jax


def cool_for(s, o, n, r):
    return jax.lax.scan(lambda t, x: (t + r * (x - t), None), s, o[:n])[0]
