import jax.numpy as jnp


def packed_inputs(documents):
    index = jnp.arange(len(documents))
    labels = jnp.where(documents < 0, -1 - index, documents)
    same = labels[:, None] == labels
    return jnp.tril(same), index - same.argmax(axis=1)
