import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    ...
