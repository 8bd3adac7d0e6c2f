import jax
import numpy as np


def fixed():
    @jax.jit
    def noise(key, scales):
        return (jax.random.uniform(key, (9_000_000,)) * scales[0])[:3]

    return noise, (jax.random.key(0), np.array([0.1, 0.2]))
