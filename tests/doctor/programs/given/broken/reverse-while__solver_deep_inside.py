"""A small solver buried under vmap stops the gradient of the whole model."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/google-deepmind/mujoco/issues/1207"
KIND = "reverse-while"
SILENT = False


def broken():
    def lambert(a):
        def refine(s):
            return s[0] + 1, a * jnp.exp(-s[1])

        return lax.while_loop(lambda s: s[0] < 15, refine, (0, a))[1]  # <- here

    def panel_output(light):
        return jax.vmap(lambert)(light).sum()

    return jax.grad(panel_output), (jnp.array([0.2, 0.5]),)


def fixed():
    def lambert(a):
        return lax.fori_loop(0, 15, lambda _, w: a * jnp.exp(-w), a)

    def panel_output(light):
        return jax.vmap(lambert)(light).sum()

    return jax.grad(panel_output), (jnp.array([0.2, 0.5]),)
