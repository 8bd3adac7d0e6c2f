import jax
import jax.numpy as jnp


def bfloat16_step(predict, params, xs, ys, rate):
    ...
