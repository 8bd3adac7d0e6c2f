"""An augmentation tosses Python's coin inside jit."""

import jax
import jax.numpy as jnp

KIND = "side-effect"
SILENT = True


def broken():
    import random

    @jax.jit
    def augment(image):
        gain = random.uniform(0.8, 1.2)  # <- here
        return gain * image

    def epoch(images):
        return [augment(image) for image in images]

    return epoch, (jnp.ones((3, 4)),)


def fixed():
    @jax.jit
    def augment(image, key):
        gain = jax.random.uniform(key, minval=0.8, maxval=1.2)
        return gain * image

    def epoch(images):
        return [augment(image, jax.random.fold_in(jax.random.key(0), n)) for n, image in enumerate(images)]

    return epoch, (jnp.ones((3, 4)),)
