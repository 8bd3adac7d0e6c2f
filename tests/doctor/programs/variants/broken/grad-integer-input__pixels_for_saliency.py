"""A saliency method differentiates with respect to an image of bytes."""

import jax
import jax.numpy as jnp

KIND = "grad-integer-input"
SILENT = False


def broken():
    class Classifier:
        def logit(self, image):
            return jnp.tanh(image / 255).sum()

        def saliency(self, image):
            _, g = jax.value_and_grad(self.logit)(image)  # <- here
            return jnp.abs(g)

    return jax.jit(Classifier().saliency), (jnp.array([[0, 128], [255, 64]], jnp.uint8),)


def fixed():
    class Classifier:
        def logit(self, image):
            return jnp.tanh(image / 255).sum()

        def saliency(self, image):
            _, g = jax.value_and_grad(self.logit)(image.astype(jnp.float32))
            return jnp.abs(g)

    return jax.jit(Classifier().saliency), (jnp.array([[0, 128], [255, 64]], jnp.uint8),)
