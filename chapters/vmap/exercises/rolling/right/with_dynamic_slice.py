import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    def at(start):
        return jax.vmap(f)(jax.lax.dynamic_slice_in_dim(signals, start, width, axis=1))

    return jax.vmap(at, out_axes=1)(jnp.arange(signals.shape[1] - width + 1))
