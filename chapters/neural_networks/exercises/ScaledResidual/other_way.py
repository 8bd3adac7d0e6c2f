"""Ready-made layers are not special. Any module with a `kernel` and a `bias` can stand in for them."""

import jax.numpy as jnp
from flax import nnx


class Affine(nnx.Module):
    def __init__(self, n_in, n_out, rngs):
        self.kernel = nnx.Param(rngs.normal((n_in, n_out)) / n_in**0.5)
        self.bias = nnx.Param(jnp.zeros(n_out))

    def __call__(self, x):
        return x @ self.kernel[...] + self.bias[...]


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        self.up, self.down = Affine(width, hidden, rngs), Affine(hidden, width, rngs)
        self.gain = nnx.Param(0.1 * jnp.ones(width))

    def __call__(self, x):
        return x + self.gain[...] * self.down(jnp.maximum(self.up(x), 0))
