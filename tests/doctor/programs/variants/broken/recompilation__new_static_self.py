"""An identical filter object is built for each frame, and its jitted method compiles for each one."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "recompilation"
SILENT = True


def broken():
    class Filter:
        def __init__(self, gain):
            self.gain = gain

        @partial(jax.jit, static_argnums=0)
        def apply(self, frame):
            return jnp.tanh(self.gain * frame)

    def process(frames):
        out = []
        for frame in frames:
            out.append(Filter(2.0).apply(frame))  # <- here
        return out

    return process, (jnp.linspace(0, 1, 30).reshape(10, 3),)


def fixed():
    class Filter:
        def __init__(self, gain):
            self.gain = gain

        @partial(jax.jit, static_argnums=0)
        def apply(self, frame):
            return jnp.tanh(self.gain * frame)

    def process(frames):
        shared = Filter(2.0)
        out = []
        for frame in frames:
            out.append(shared.apply(frame))
        return out

    return process, (jnp.linspace(0, 1, 30).reshape(10, 3),)
