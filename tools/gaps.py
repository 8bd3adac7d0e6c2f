"""The sorts of input that an exercise allows, and that none of its cases has.

A mutant stays close to a solution. An answer that works another way can go wrong on any such input.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from jax import tree

from jaxbook.checking import Case
from tools.input_search import LONG, arrays_in


def _largest(arrays: list[np.ndarray]) -> float:
    floats = (each[np.isfinite(each)] for each in arrays if each.dtype.kind == "f")
    return max((float(abs(each).max(initial=0)) for each in floats), default=0)


_NUMBERS: dict[str, Callable[[list[np.ndarray]], bool]] = {
    "is tiny": lambda arrays: 0 < _largest(arrays) < 1e-4,
    "is huge": lambda arrays: _largest(arrays) > 1e4,
    "holds a negative number": lambda arrays: any((each.real < 0).any() for each in arrays),
    "holds a zero": lambda arrays: any((each == 0).any() for each in arrays),
}


def gaps(cases: Sequence[Case], allowed: Sequence[Case]) -> list[str]:
    """What is true of an allowed input, and of no case."""
    covered = {sort for case in cases for sort in _sorts(case)}
    found = [sort for case in allowed for sort in _sorts(case)]
    return [sort for sort in dict.fromkeys([*found, *_containers(cases)]) if sort not in covered]


def _sorts(case: Case) -> Iterator[str]:
    for name, arg in zip(case.args, case.for_reference(), strict=True):
        arrays = arrays_in(arg)
        yield from (f"`{name}` {sort}" for sort, holds in _NUMBERS.items() if holds(arrays))
        if isinstance(arg, np.ndarray):
            yield from (f"axis {axis} of `{name}` has length 1" for axis, n in enumerate(arg.shape) if n == 1)
        counts = [arg] if isinstance(arg, int | np.integer) else []
        if any(n >= LONG for n in [*counts, *(n for each in arrays for n in each.shape)]):
            yield f"a length is {LONG} or more"
        yield from (f"`{name}` holds {sort}" for sort in _parts(arg))


def _parts(node: Any) -> Iterator[str]:
    children = tree.leaves(node, is_leaf=lambda each: each is not node)
    if node is None:
        yield "None"
    elif children and children[0] is node:
        yield from ["a matrix"] * (np.ndim(node) > 1)
    elif type(node) is tuple:
        yield "a tuple"
    elif type(node) not in (list, dict):
        yield "a named tuple or a registered class"
    for child in children:
        yield from () if child is node else _parts(child)


def _containers(cases: Sequence[Case]) -> Iterator[str]:
    """An argument that comes in several sorts of container is taken to be any pytree."""
    for name in dict.fromkeys(name for case in cases for name in case.args):
        args = [dict(zip(case.args, case.for_reference(), strict=True)).get(name, 0.0) for case in cases]
        if len({type(arg) for arg in args if isinstance(arg, dict | list | tuple)}) > 1:
            for sort in ("None", "a tuple", "a named tuple or a registered class", "a matrix"):
                yield f"`{name}` holds {sort}"
