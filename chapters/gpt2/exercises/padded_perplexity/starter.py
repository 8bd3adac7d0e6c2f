import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    ...
