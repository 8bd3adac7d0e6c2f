"""SequentialLoop: over = signals"""

import jax
import jax.numpy as jnp


def convolve_shared(signals, kernel):
    def step(state):
        i, out = state
        return i + 1, out.at[i].set(jnp.correlate(signals[i], kernel))

    out = jnp.zeros((len(signals), signals.shape[1] - len(kernel) + 1))
    return jax.lax.while_loop(lambda state: state[0] < len(signals), step, (0, out))[1]
