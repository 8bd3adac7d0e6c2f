import jax
import jax.numpy as jnp
from flax import nnx


def uneven_step(model, optimiser, xs, ys, real):
    ...
