import jax
import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    ...
