"""Raised: maps everything that you give it"""

import jax


def nearest_distances(q, p):
    return jax.lax.map(lambda qp: qp[0].min(), (q, p), batch_size=100)
