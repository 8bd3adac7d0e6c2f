import jax
import jax.numpy as jnp


def grouped_weights(queries, keys):
    _, heads, size = queries.shape

    def one_head(head):
        scores = queries[:, head] @ keys[:, head * keys.shape[1] // heads].T * size**-0.5
        return jnp.exp(jax.nn.log_softmax(scores))

    return jax.vmap(one_head)(jnp.arange(heads))
