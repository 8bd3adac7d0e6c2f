"""A frozen configuration is replaced, not mutated, between calls."""

import dataclasses

import jax
import jax.numpy as jnp


def fixed():
    @dataclasses.dataclass(frozen=True)
    class Config:
        gain: float = 1.0

    amplify = jax.jit(lambda x, config: config.gain * x, static_argnums=1)

    def run(x):
        config = Config()
        quiet = amplify(x, config)
        config = dataclasses.replace(config, gain=2.0)
        return quiet, amplify(x, config)

    return run, (jnp.ones(3),)
