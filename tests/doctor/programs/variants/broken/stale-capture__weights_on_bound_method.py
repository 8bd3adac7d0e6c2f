"""A bound method jitted in the constructor keeps predicting with the weights from before the fit."""

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True


def broken():
    class Regressor:
        def __init__(self):
            self.coef = jnp.zeros(2)
            self.predict = jax.jit(self._predict)

        def _predict(self, x):
            return x @ self.coef  # <- here

        def fit(self, x, y):
            self.coef = jnp.linalg.solve(x, y)

    def before_and_after(x, y):
        model = Regressor()
        before = model.predict(x)
        model.fit(x, y)
        return before, model.predict(x)

    return before_and_after, (jnp.array([[2.0, 1.0], [1.0, 3.0]]), jnp.array([1.0, 2.0]))


def fixed():
    class Regressor:
        def __init__(self):
            self.coef = jnp.zeros(2)
            self.predict = jax.jit(self._predict)

        def _predict(self, coef, x):
            return x @ coef

        def fit(self, x, y):
            self.coef = jnp.linalg.solve(x, y)

    def before_and_after(x, y):
        model = Regressor()
        before = model.predict(model.coef, x)
        model.fit(x, y)
        return before, model.predict(model.coef, x)

    return before_and_after, (jnp.array([[2.0, 1.0], [1.0, 3.0]]), jnp.array([1.0, 2.0]))
