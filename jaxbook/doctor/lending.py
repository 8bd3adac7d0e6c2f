"""Lend the caller's arguments to a function, and put everything back afterwards."""

import contextlib
import random
import types
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from .values import has_64_bits, is_plain_object, is_tracer, reachable


@contextlib.contextmanager
def lend(fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """The arguments with copies for their JAX arrays. Containers, objects and NumPy arrays are restored.

    They are restored rather than copied because `jit` and closures know objects by their identity.
    """
    with contextlib.ExitStack() as undo:
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(random.setstate, random.getstate())
        loan = _Loan(undo)
        for wrapper in reachable([fn], limit=4):
            if isinstance(wrapper, types.MethodType):
                loan.lend(wrapper.__self__)
        yield loan.lend(args), loan.lend(dict(kwargs))


class _Loan:
    def __init__(self, undo: contextlib.ExitStack) -> None:
        self.undo = undo
        self.lent: dict[int, tuple[Any, Any]] = {}

    def lend(self, value: Any, depth: int = 0) -> Any:
        if isinstance(value, int | float | str) or depth > 100:
            return value
        if id(value) not in self.lent:
            self.lent[id(value)] = value, value  # So that a cycle ends.
            self.lent[id(value)] = value, self._protect(value, depth + 1)
        return self.lent[id(value)][1]

    def _protect(self, value: Any, depth: int) -> Any:
        if isinstance(value, jax.Array):
            return value if is_tracer(value) or value.is_deleted() else jax.device_put(value, may_alias=False)
        if isinstance(value, np.ndarray):
            if value.flags.writeable:
                self.undo.callback(_restore_array, value, value.copy())
            # JAX 0.10 remembers an array's 32-bit copy by its identity, and would use that in 64 bits too.
            return value.view() if has_64_bits() else value
        if isinstance(value, np.random.Generator):
            self.undo.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
        elif isinstance(value, tuple):
            items = [self.lend(item, depth) for item in value]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                return tuple.__new__(type(value), items)
        elif isinstance(value, list):
            self.undo.callback(list.__setitem__, value, slice(None), list(value))
            list.__setitem__(value, slice(None), [self.lend(item, depth) for item in value])
        elif isinstance(value, dict):
            self._protect_mapping(value, depth)
        elif is_plain_object(value) and type(getattr(value, "__dict__", None)) is dict:
            self._protect_mapping(vars(value), depth)
        return value

    def _protect_mapping(self, mapping: dict[Any, Any], depth: int) -> None:
        saved = dict(mapping)
        self.undo.callback(_restore_mapping, mapping, saved)
        for key, item in saved.items():
            if (lent := self.lend(item, depth)) is not item:
                dict.__setitem__(mapping, key, lent)


def _restore_array(array: np.ndarray, saved: np.ndarray) -> None:
    if array.flags.writeable and array.shape == saved.shape:
        np.copyto(array, saved)


def _restore_mapping(mapping: dict[Any, Any], saved: dict[Any, Any]) -> None:
    if list(mapping) == list(saved):  # A subclass may forbid changes, and then only the values differ.
        dict.update(mapping, saved)
    else:
        mapping.clear()
        mapping.update(saved)
