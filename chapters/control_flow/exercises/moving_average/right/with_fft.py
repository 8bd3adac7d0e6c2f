import jax.numpy as jnp


def moving_average(xs, alpha):
    n = len(xs)
    weights, inputs = (1 - alpha) ** jnp.arange(n), (alpha * xs).at[0].set(xs[0])
    return jnp.fft.irfft(jnp.fft.rfft(weights, 2 * n) * jnp.fft.rfft(inputs, 2 * n))[:n]
