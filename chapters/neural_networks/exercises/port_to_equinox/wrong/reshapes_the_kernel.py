"""WrongValues: was reshaped"""

import equinox as eqx


def port_to_equinox(source, target):
    kernel, head = source.conv.kernel[...], source.head.kernel[...]
    channels, classes = kernel.shape[-1], head.shape[-1]
    new = (
        kernel.reshape(target.conv.weight.shape),
        source.conv.bias[...].reshape(channels, 1, 1),
        head.reshape(-1, channels, classes).transpose(2, 1, 0).reshape(classes, -1),
        source.head.bias[...],
    )
    return eqx.tree_at(lambda m: (m.conv.weight, m.conv.bias, m.head.weight, m.head.bias), target, new)
