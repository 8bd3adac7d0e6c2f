import jax
import jax.numpy as jnp


def top_p_probabilities(logits, p):
    shares = jax.nn.softmax(logits)
    likelier = jax.lax.map(lambda logit: shares.sum(where=logits > logit), logits)
    return jax.nn.softmax(jnp.where(likelier < p, logits, -jnp.inf))
