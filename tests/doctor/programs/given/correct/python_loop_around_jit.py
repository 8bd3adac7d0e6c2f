"""A long Python loop outside jit calls one compiled step and logs with append and float."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def step(w, rate):
        return w - rate * jax.grad(lambda w: (w - 2) ** 2)(w)

    def train(w):
        log = []
        for n in range(200):
            w = step(w, 0.01 / (1 + n))
            log.append(float(w))
        return w, log[-1]

    return train, (jnp.float32(0),)
