import jax
import jax.numpy as jnp
from flax import nnx


def port_to_equinox(source, target):
    conv_bias, kernel, head_bias, head = jax.tree.leaves(nnx.state(source))
    count = len(conv_bias)
    weight = jnp.concatenate([head[channel::count] for channel in range(count)]).T
    leaves = [kernel.T.swapaxes(2, 3), conv_bias[:, None, None], weight, head_bias]
    return jax.tree.unflatten(jax.tree.structure(target), leaves)
