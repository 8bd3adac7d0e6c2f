import jax.numpy as jnp
from flax import nnx


class Gain(nnx.Param):
    pass


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        self.up = nnx.Linear(width, hidden, rngs=nnx.Rngs(rngs()))
        self.down = nnx.Linear(hidden, width, rngs=nnx.Rngs(rngs()))
        self.gain = Gain(jnp.full(width, 0.1))

    def __call__(self, x):
        return x + self.gain * self.down(nnx.relu(self.up(x)))
