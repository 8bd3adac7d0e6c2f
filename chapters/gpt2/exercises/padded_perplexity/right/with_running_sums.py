import jax
import jax.numpy as jnp


def padded_perplexity(logits, tokens, length):
    chosen = jnp.take_along_axis(jax.nn.log_softmax(logits), jnp.roll(tokens, -1)[:, None], axis=1)
    return 2 ** (-jnp.cumsum(chosen[:, 0])[length - 2] / jnp.log(2) / (length - 1))
