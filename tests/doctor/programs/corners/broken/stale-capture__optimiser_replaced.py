from functools import partial

import jax.numpy as jnp
import optax
from jax import jit

KIND = "stale-capture"
SILENT = True


def broken():
    class T:
        def __init__(s):
            s.tx = optax.sgd(0.1)

        @partial(jit, static_argnums=0)
        def step(s, w):
            return w + s.tx.update(w, s.tx.init(w))[0]  # <- here

    def main(t, w):
        w = t.step(w)
        t.tx = optax.sgd(0.001)
        return t.step(w)

    return main, (T(), jnp.ones(2))


def fixed():
    class T:
        def __init__(s):
            s.tx = optax.sgd(0.1)

        @partial(jit, static_argnums=0)
        def step(s, w):
            return w * 0.9

    def main(t, w):
        w = t.step(w)
        t.tx = optax.sgd(0.001)
        return t.step(w)

    return main, (T(), jnp.ones(2))
