"""Raised: can be traced: `jnp.linalg.norm(v, axis=1)`"""

import numpy as np


def ball_speeds(v):
    return np.linalg.norm(v, axis=1)
