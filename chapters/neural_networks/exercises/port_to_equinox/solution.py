"""Flattening hides three axes in one, and the two libraries order them differently. So the head's kernel is
unflattened, transposed like the maps, and flattened again. Height and width keep their order in both, so
they can stay together as one axis of positions.
"""

import equinox as eqx


def port_to_equinox(source, target):
    kernel, head = source.conv.kernel[...], source.head.kernel[...]
    channels, classes = kernel.shape[-1], head.shape[-1]
    new = (
        kernel.transpose(3, 2, 0, 1),
        source.conv.bias[...].reshape(channels, 1, 1),
        head.reshape(-1, channels, classes).transpose(2, 1, 0).reshape(classes, -1),
        source.head.bias[...],
    )
    return eqx.tree_at(lambda m: (m.conv.weight, m.conv.bias, m.head.weight, m.head.bias), target, new)
