"""A jaxpr lists the type of each input and output, already flattened."""

import jax


def least_traffic(fn, x):
    program = jax.make_jaxpr(fn)(x)
    types = [*program.in_avals, *program.out_avals]
    return sum(each.size * each.dtype.itemsize for each in types)
