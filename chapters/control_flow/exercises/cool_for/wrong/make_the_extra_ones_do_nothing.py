"""Raised: make the extra ones do nothing"""

import jax


def cool_for(s, o, n, r):
    return jax.lax.while_loop(lambda c: c[0] < n, lambda c: (c[0] + 1, c[1] + r * (o[c[0]] - c[1])), (0, s))[
        1
    ]
