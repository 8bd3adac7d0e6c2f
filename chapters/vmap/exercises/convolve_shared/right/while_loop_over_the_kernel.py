import jax
import jax.numpy as jnp


def convolve_shared(signals, kernel):
    count = signals.shape[1] - len(kernel) + 1

    def step(state):
        j, out = state
        return j + 1, out + kernel[j] * jax.lax.dynamic_slice_in_dim(signals, j, count, axis=1)

    out = jnp.zeros((len(signals), count))
    return jax.lax.while_loop(lambda state: state[0] < len(kernel), step, (0, out))[1]
