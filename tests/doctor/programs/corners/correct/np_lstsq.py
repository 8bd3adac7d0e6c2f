import jax.numpy as jnp
import numpy as np


def fixed():
    r = np.random.default_rng(0)
    X = r.normal(size=(200, 3))
    y = X @ np.ones(3)

    def f(X, y):
        w = jnp.linalg.lstsq(X, y)[0]
        return w, jnp.mean((X @ w - y) ** 2)

    return f, (X, y)
