"""WrongValues: without `relu`"""

import jax.numpy as jnp
from flax import nnx


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        self.up = nnx.Linear(width, hidden, rngs=rngs)
        self.down = nnx.Linear(hidden, width, rngs=rngs)
        self.gain = nnx.Param(jnp.full(width, 0.1))

    def __call__(self, x):
        return x + self.gain * self.down(self.up(x))
