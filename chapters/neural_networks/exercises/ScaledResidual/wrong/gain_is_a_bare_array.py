"""BrokenRule: needs an `nnx.Param`"""

import jax.numpy as jnp
from flax import nnx


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        self.up = nnx.Linear(width, hidden, rngs=rngs)
        self.down = nnx.Linear(hidden, width, rngs=rngs)
        self.gain = jnp.full(width, 0.1)

    def __call__(self, x):
        return x + self.gain * self.down(nnx.relu(self.up(x)))
