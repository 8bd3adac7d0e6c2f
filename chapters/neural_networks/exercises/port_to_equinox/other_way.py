"""Number the source's features, and see in which order the target lists them. That order then picks the
rows of the head's kernel.
"""

import equinox as eqx
import jax.numpy as jnp


def port_to_equinox(source, target):
    order = jnp.arange(source.head.in_features).reshape(-1, source.conv.out_features).T.ravel()
    conv = jnp.einsum("hwio->oihw", source.conv.kernel[...]), source.conv.bias[...][:, None, None]
    head = source.head.kernel[...][order].T, source.head.bias[...]
    target = eqx.tree_at(lambda m: (m.conv.weight, m.conv.bias), target, conv)
    return eqx.tree_at(lambda m: (m.head.weight, m.head.bias), target, head)
