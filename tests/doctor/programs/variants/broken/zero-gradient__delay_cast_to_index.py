"""A learnable delay is cast to an integer index, so only the gain is trained."""

import jax
import jax.numpy as jnp

KIND = "zero-gradient"
SILENT = True


def broken():
    def loss(params, signal):
        echo = signal[params["delay"].astype(jnp.int32)]  # <- here
        return (params["gain"] * echo - 3) ** 2

    params = {"delay": jnp.float32(1.4), "gain": jnp.float32(0.5)}
    return jax.jit(jax.value_and_grad(loss)), (params, jnp.array([0.0, 1.0, 4.0, 9.0, 16.0]))


def fixed():
    def loss(params, signal):
        echo = jnp.interp(params["delay"], jnp.arange(5.0), signal)
        return (params["gain"] * echo - 3) ** 2

    params = {"delay": jnp.float32(1.4), "gain": jnp.float32(0.5)}
    return jax.jit(jax.value_and_grad(loss)), (params, jnp.array([0.0, 1.0, 4.0, 9.0, 16.0]))
