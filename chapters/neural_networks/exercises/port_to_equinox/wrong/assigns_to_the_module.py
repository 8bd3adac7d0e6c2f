"""Raised: cannot be changed"""


def port_to_equinox(source, target):
    target.conv.weight = source.conv.kernel[...].transpose(3, 2, 0, 1)
    return target
