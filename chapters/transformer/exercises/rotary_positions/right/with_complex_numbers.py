import jax.numpy as jnp


def rotary_positions(xs, positions):
    rates = jnp.logspace(0, -4, xs.shape[-1] // 2, endpoint=False)
    turned = (xs[..., ::2] + 1j * xs[..., 1::2]) * jnp.exp(1j * positions[:, None, None] * rates)
    return xs.at[..., ::2].set(turned.real).at[..., 1::2].set(turned.imag)
