import jax
import jax.numpy as jnp


def layer_history(blocks, xs, keep):
    weights, biases = blocks["weight"] * keep[:, None, None], blocks["bias"] * keep[:, None]

    def fill(i, history):
        return history.at[i + 1].set(history[i] + jnp.tanh(history[i] @ weights[i] + biases[i]))

    return jax.lax.fori_loop(0, len(keep), fill, jnp.broadcast_to(xs, (len(keep) + 1, *xs.shape)))
