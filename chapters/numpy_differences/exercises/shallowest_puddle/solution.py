"""Infinity never wins a minimum unless nothing else is there, which is the case of a dry field."""

import jax.numpy as jnp


def shallowest_puddle(water):
    return jnp.where(water > 0, water, jnp.inf).min()
