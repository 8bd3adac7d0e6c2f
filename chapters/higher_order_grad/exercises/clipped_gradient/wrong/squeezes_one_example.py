"""Raised: one example"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    losses = jax.vmap(loss, in_axes=(None, 0))
    gradients = jax.jacrev(lambda params: losses(params, examples)[:, None])(params).squeeze()
    lengths = jnp.linalg.norm(gradients, axis=1, keepdims=True)
    return (gradients * limit / jnp.maximum(lengths, limit)).mean(axis=0)
