"""A dataclass validates a traced field with assert."""

import dataclasses

import jax
import jax.numpy as jnp

KIND = "traced-branch"
SILENT = False


def broken():
    @dataclasses.dataclass
    class Normal:
        scale: float

        def __post_init__(self):
            assert self.scale > 0, "scale must be positive"  # <- here

    @jax.jit
    def entropy(log_scale):
        return 0.5 + jnp.log(Normal(jnp.exp(log_scale)).scale)

    return entropy, (0.3,)


def fixed():
    @dataclasses.dataclass
    class Normal:
        scale: float

    @jax.jit
    def entropy(log_scale):
        return 0.5 + jnp.log(Normal(jnp.exp(log_scale)).scale)

    return entropy, (0.3,)
