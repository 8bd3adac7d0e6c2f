"""A step counter incremented in a jitted method stays at one."""

import jax
import jax.numpy as jnp

KIND = "side-effect"
SILENT = True


def broken():
    class Trainer:
        def __init__(self):
            self.steps = 0
            self.step = jax.jit(self._step)

        def _step(self, w):
            self.steps += 1  # <- here
            return 0.9 * w

    def run(w):
        trainer = Trainer()
        for _ in range(5):
            w = trainer.step(w)
        return w, trainer.steps

    return run, (jnp.ones(2),)


def fixed():
    class Trainer:
        def __init__(self):
            self.steps = 0
            self.step = jax.jit(self._step)

        def _step(self, w):
            return 0.9 * w

    def run(w):
        trainer = Trainer()
        for _ in range(5):
            w = trainer.step(w)
            trainer.steps += 1
        return w, trainer.steps

    return run, (jnp.ones(2),)
