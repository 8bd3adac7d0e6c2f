import equinox as eqx


def port_to_equinox(source, target):
    ...
