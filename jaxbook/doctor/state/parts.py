"""The mutable parts of one Python object, saved so that they can be compared and put back.

Nothing here calls a method that the user's class could override.
"""

import array
import collections
import contextlib
import itertools
import operator
import pickle
import random
import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import jax
import numpy as np

ABSENT: Any = object()


class Part:
    """One piece of state, such as a list's items or a global's value, and what it held when it was made."""

    def __init__(
        self,
        key: Hashable,
        read: Callable[[], Any],
        write: Callable[[Any], Any],
        matches: Callable[[Any], bool] | None = None,
    ) -> None:
        self.key, self.read, self._write, self._matches = key, read, write, matches
        self.saved = read()

    @property
    def references(self) -> list[Any]:
        """The objects that it held. A part that compares by value, such as an array's data, has none."""
        return [] if self._matches else self.saved

    def holds(self, state: Any) -> bool:
        """Whether it is in this state now."""
        if self._matches:
            return self._matches(state)
        now = self.read()
        return len(now) == len(state) and all(map(operator.is_, now, state))

    def set(self, state: Any) -> None:
        """Put it in this state. If it is in that state already, nothing is written."""
        if not self.holds(state):
            self._write(state)


def is_a(value: Any, kinds: Any) -> bool:
    """`isinstance`, except that a proxy is not asked what it pretends to be."""
    return issubclass(type(value), kinds)


def memory_of(values: np.ndarray) -> Any:
    """The object that owns an array's memory. Views of one array share it."""
    owner: Any = values
    while True:
        if is_a(owner, np.ndarray | memoryview):
            base = owner.obj if is_a(owner, memoryview) else owner.base
        else:  # `as_strided` puts an object of its own in between.
            base = getattr(owner, "__dict__", {}).get("base")
        if base is None:
            return owner
        owner = base


def contents(value: Any) -> Part | None:
    """What a built-in container, an array or a random generator holds, apart from its attributes."""
    key = id(value)
    if is_a(value, dict):
        return _mapping(value)
    kind: Any
    for kind, refill in ((list, "extend"), (collections.deque, "extend"), (set, "update")):
        if is_a(value, kind):
            return _collection(value, kind, getattr(kind, refill))
    if is_a(value, bytearray | array.array):
        return _by_value(key, lambda: value[:], lambda state: operator.setitem(value, slice(None), state))
    if is_a(value, np.ndarray):
        return _array(np.asarray(value))
    if is_a(value, jax.Ref):
        return Part(
            key,
            lambda: value[...],
            lambda state: operator.setitem(value, ..., state),
            lambda state: _same_bits(np.asarray(value[...]), np.asarray(state)),
        )
    if is_a(value, np.random.BitGenerator):
        return _by_value(key, lambda: value.state, lambda state: setattr(value, "state", state))
    if is_a(value, np.random.RandomState):
        return _by_value(key, lambda: value.get_state(legacy=False), value.set_state)
    if is_a(value, random.Random) and not is_a(value, random.SystemRandom):
        return _by_value(key, value.getstate, value.setstate)
    return cell(value) if is_a(value, types.CellType) else None


def attributes(value: Any) -> Iterator[Part]:
    """An object's `__dict__`, and each of its slots."""
    if type(value).__dictoffset__:
        yield _mapping(object.__getattribute__(value, "__dict__"))
    for kind in type(value).__mro__:
        if "__slots__" in vars(kind):
            slots = (each for each in vars(kind).values() if is_a(each, types.MemberDescriptorType))
            yield from (_slot(value, slot) for slot in slots)


def cell(holder: types.CellType) -> Part:
    """A closure's variable, which may be unset."""
    return _slot(holder, vars(types.CellType)["cell_contents"])


def _slot(holder: Any, descriptor: Any) -> Part:
    def read() -> list[Any]:
        with contextlib.suppress(AttributeError, ValueError):
            return [descriptor.__get__(holder)]
        return []

    def write(state: list[Any]) -> None:
        descriptor.__set__(holder, *state) if state else descriptor.__delete__(holder)

    return Part((id(holder), descriptor.__name__), read, write)


def global_variable(namespace: dict[str, Any], name: str) -> Part:
    """One name in a module, which may be undefined."""

    def write(state: list[Any]) -> None:
        namespace.pop(name) if state[0] is ABSENT else namespace.update({name: state[0]})

    return Part((id(namespace), name), lambda: [namespace.get(name, ABSENT)], write)


def class_attributes(kind: type) -> Part:
    """A class's own methods and variables, without those that Python and libraries keep there."""

    def own() -> dict[str, Any]:
        return {
            name: value
            for name, value in list(vars(kind).items())
            if is_a(value, types.FunctionType) or not name.startswith(("__", "_abc_"))
        }

    def write(state: list[Any]) -> None:
        now, wanted = own(), _pairs(state)
        for name in now.keys() - wanted.keys():
            type.__delattr__(kind, name)
        for name, value in wanted.items():
            if now.get(name, ABSENT) is not value:
                type.__setattr__(kind, name, value)

    return Part(id(kind), lambda: _flat(own().items()), write)


def _flat(items: Any) -> list[Any]:
    return list(itertools.chain.from_iterable(list(items)))


def _pairs(state: list[Any]) -> dict[Any, Any]:
    return dict(zip(state[::2], state[1::2], strict=True))


def _mapping(mapping: Any) -> Part:
    kind: Any = collections.OrderedDict if is_a(mapping, collections.OrderedDict) else dict

    def write(state: list[Any]) -> None:
        wanted = _pairs(state)
        if list(kind.keys(mapping)) != list(wanted):
            kind.clear(mapping)
        for key, value in wanted.items():
            kind.__setitem__(mapping, key, value)

    return Part(id(mapping), lambda: _flat(kind.items(mapping)), write)


def _collection(collection: Any, kind: Any, refill: Callable[[Any, Any], None]) -> Part:
    def write(state: list[Any]) -> None:
        kind.clear(collection)
        refill(collection, state)

    def read() -> list[Any]:
        items = list(kind.__iter__(collection))
        return sorted(items, key=id) if kind is set else items

    return Part(id(collection), read, write)


def _by_value(key: int, read: Callable[[], Any], write: Callable[[Any], Any]) -> Part:
    return Part(key, read, write, lambda state: pickle.dumps(read()) == pickle.dumps(state))


def _array(values: np.ndarray) -> Part:
    shape = values.shape

    def write(state: Any) -> None:
        if values.size == len(state):
            values.setflags(write=True)
            if values.shape != shape and values.flags.c_contiguous:
                values.resize(shape, refcheck=False)
            values[...] = state.reshape(values.shape)

    def matches(state: Any) -> bool:
        return values.flags.writeable and values.shape == shape and _same_bits(values.ravel(), state)

    key = id(memory_of(values))
    if values.dtype == object:
        return Part(key, lambda: list(values.flat), lambda state: write(np.fromiter(state, object)))
    return Part(key, values.flatten, write, matches)


def _same_bits(a: np.ndarray, b: np.ndarray) -> bool:
    """Unlike `==`, this finds NaN equal to itself."""
    if a.dtype.hasobject or a.dtype.kind == "T":
        return a.tolist() == b.tolist()
    return np.array_equal(a.reshape(-1).view(np.uint8), b.reshape(-1).view(np.uint8))
