"""A trainer changes attributes between steps, but its jitted method reads only one that stays fixed."""

from functools import partial

import jax
import jax.numpy as jnp


def fixed():
    class Trainer:
        def __init__(self, w):
            self.rate, self.w, self.steps = 0.1, w, 0

        @partial(jax.jit, static_argnums=0)
        def update(self, w):
            return w - self.rate * jax.grad(lambda w: jnp.sum((w - 1) ** 2))(w)

        def fit(self):
            for _ in range(10):
                self.w = self.update(self.w)
                self.steps += 1
            return self.w

    return lambda w: Trainer(w).fit(), (jnp.zeros(2),)
