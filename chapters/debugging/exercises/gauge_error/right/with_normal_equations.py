import jax.numpy as jnp


def gauge_error(volts, depths):
    design = jnp.stack([volts, jnp.ones_like(volts)], axis=1)
    line = jnp.linalg.solve(design.T @ design, design.T @ depths)
    return jnp.sqrt(jnp.mean((design @ line - depths) ** 2))
