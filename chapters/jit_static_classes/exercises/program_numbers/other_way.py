"""Ask the real cache. The counter moves only in a trace, so each program keeps its number."""

import jax
import itertools


def program_numbers(calls):
    counter = itertools.count()
    number = jax.jit(lambda static, tree: next(counter), static_argnums=0)
    return [int(number(static, tree)) for static, tree in calls]
