"""WrongValues: keeps its shape"""

import jax


def slopes_at(f, xs):
    try:
        elementwise = jax.eval_shape(f, xs).shape == xs.shape
    except Exception:
        elementwise = False
    g = f if elementwise else jax.vmap(f)
    return jax.grad(lambda xs: g(xs).sum())(xs)
