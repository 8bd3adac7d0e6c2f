"""WrongValues: Any reading but NaN"""

import jax


def reading_or_estimate(r, e, h):
    return jax.lax.cond(r > 0, lambda: r, lambda: e(h))
