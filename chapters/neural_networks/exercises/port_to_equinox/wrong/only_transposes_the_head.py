"""WrongValues: Reorder the head's inputs"""

import equinox as eqx


def port_to_equinox(source, target):
    kernel, head = source.conv.kernel[...], source.head.kernel[...]
    channels = kernel.shape[-1]
    new = (
        kernel.transpose(3, 2, 0, 1),
        source.conv.bias[...].reshape(channels, 1, 1),
        head.T,
        source.head.bias[...],
    )
    return eqx.tree_at(lambda m: (m.conv.weight, m.conv.bias, m.head.weight, m.head.bias), target, new)
