import jax.numpy as jnp
from jax import grad


def fixed():
    def f(x):
        return (x.astype(jnp.bfloat16) ** 2).sum().astype(float) + jnp.abs(jnp.fft.fft(x)).sum()

    return grad(f), (jnp.arange(1.0, 4.0),)
