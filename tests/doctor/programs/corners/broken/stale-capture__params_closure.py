import jax
import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    class M:
        def __init__(s):
            s.p = {"w": jnp.ones(2)}
            s.loss = jit(s._loss)

        def net(s, p, x):
            return p["w"] @ x

        def _loss(s, x):
            return s.net(s.p, x) ** 2  # <- here

    def run(x):
        m = M()
        a = m.loss(x)
        m.p = jax.tree.map(lambda w: w * 2, m.p)
        return a, m.loss(x)

    return run, (jnp.ones(2),)
