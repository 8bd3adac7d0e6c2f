"""NNX finds parameters by walking through the attributes, so the two layers bring theirs along. `nnx.Param`
marks `gain` as one more. Both layers draw from one `rngs`, whose counter gives each of them other keys.
"""

import jax.numpy as jnp
from flax import nnx


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        self.up = nnx.Linear(width, hidden, rngs=rngs)
        self.down = nnx.Linear(hidden, width, rngs=rngs)
        self.gain = nnx.Param(jnp.full(width, 0.1))

    def __call__(self, x):
        return x + self.gain * self.down(nnx.relu(self.up(x)))
