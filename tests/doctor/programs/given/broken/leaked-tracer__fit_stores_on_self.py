"""A value cached on self by a jitted method raises when another method uses it."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/5344"
KIND = "leaked-tracer"
SILENT = False


def broken():
    class Centerer:
        def fit(self, data):
            self.middle = data.mean()  # <- here

        def apply(self, data):
            return jnp.subtract(data, self.middle)

    def center(data):
        model = Centerer()
        jax.jit(model.fit)(data)
        return model.apply(data)

    return center, (jnp.arange(4.0),)


def fixed():
    class Centerer:
        def fit(self, data):
            self.middle = jax.jit(jnp.mean)(data)

        def apply(self, data):
            return jnp.subtract(data, self.middle)

    def center(data):
        model = Centerer()
        model.fit(data)
        return model.apply(data)

    return center, (jnp.arange(4.0),)
