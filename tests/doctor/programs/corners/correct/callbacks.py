import jax
import numpy as np
from jax import jit


def fixed():
    log = []

    def f(x):
        jax.debug.callback(lambda v: log.append(float(v)), x)
        return jax.pure_callback(lambda v: np.sin(v), jax.ShapeDtypeStruct((), "float32"), x)

    return jit(f), (1.0,)
