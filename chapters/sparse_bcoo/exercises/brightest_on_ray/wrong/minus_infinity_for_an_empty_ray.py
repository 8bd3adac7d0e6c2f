"""NotFinite: crosses no pixel"""

import jax


def brightest_on_ray(a, p):
    return jax.ops.segment_max(p[a.indices[:, 1]], a.indices[:, 0], a.shape[0])
