"""One tree.map line updates sixty separate parameter arrays under jit."""

import jax
import numpy as np


def fixed():
    @jax.jit
    def average(slow, fast):
        return jax.tree.map(lambda s, f: 0.99 * s + 0.01 * f, slow, fast)

    params = {f"layer{i}": np.ones(1 + i % 4, np.float32) for i in range(60)}
    return average, (params, jax.tree.map(lambda p: 2 * p, params))
