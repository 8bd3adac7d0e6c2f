"""Samples beyond the last bin are dropped on purpose in a call that spans several lines."""

import jax
import jax.numpy as jnp


def fixed():
    def histogram(samples):
        bins = jnp.floor(samples).astype(int)
        return (
            jnp.zeros(4)
            .at[bins]
            .add(
                1.0,
                mode="drop",
            )
        )

    return jax.vmap(histogram), (jnp.array([[0.5, 9.0, 2.2], [3.1, 3.9, 4.5]]),)
