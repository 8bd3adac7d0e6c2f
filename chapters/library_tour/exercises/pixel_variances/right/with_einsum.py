import jax
import jax.numpy as jnp


def pixel_variances(x, y, count):
    sizes = jnp.bincount(y, length=count)[:, None, None]
    means = jax.ops.segment_sum(x, y, count) / sizes
    return jnp.einsum("nc,nhw->chw", jax.nn.one_hot(y, count), (x - means[y]) ** 2) / sizes
