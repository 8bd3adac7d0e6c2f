"""Each round wraps a new partial in jit."""

import functools

import jax
import jax.numpy as jnp

KIND = "recompilation"
SILENT = True


def broken():
    def blur(image, strength):
        return (1 - strength) * image + strength * jnp.roll(image, 1)

    def animate(image):
        for _ in range(12):
            image = jax.jit(functools.partial(blur, strength=0.25))(image)  # <- here
        return image

    return animate, (jnp.arange(5.0),)


def fixed():
    def blur(image, strength):
        return (1 - strength) * image + strength * jnp.roll(image, 1)

    def animate(image):
        compiled = jax.jit(functools.partial(blur, strength=0.25))
        for _ in range(12):
            image = compiled(image)
        return image

    return animate, (jnp.arange(5.0),)
