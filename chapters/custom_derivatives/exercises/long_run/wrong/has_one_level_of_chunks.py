"""LargeIntermediate: (164, 1000)"""

from jaxbook.chapters.custom_derivatives import checkpointed_scan


def long_run(step, start, xs):
    one = lambda state, x: (step(state, x), None)
    return checkpointed_scan(one, start, xs)[0]
