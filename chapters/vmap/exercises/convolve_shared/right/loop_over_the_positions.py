import jax
import jax.numpy as jnp


@jax.jit
def convolve_shared(signals, kernel):
    starts = range(signals.shape[1] - len(kernel) + 1)
    return jnp.stack([signals[:, i : i + len(kernel)] @ kernel for i in starts], axis=1)
