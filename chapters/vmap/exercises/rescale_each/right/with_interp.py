import jax
import jax.numpy as jnp


def rescale_each(signals):
    def rescale(signal):
        return jnp.interp(signal, jnp.array([signal.min(), signal.max()]), jnp.array([0.0, 1.0]))

    return jax.vmap(rescale)(signals)
