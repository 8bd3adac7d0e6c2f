import jax
import jax.numpy as jnp


def moving_average(xs, alpha):
    maps = jax.vmap(lambda x: jnp.array([[1 - alpha, 0], [alpha * x, 1]]))(xs)
    return jnp.array([xs[0], 1]) @ jax.lax.associative_scan(jnp.matmul, maps)[:, :, 0].T
