"""The part of a call that `jit`'s cache looks at, and why two calls will not share a program."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np

__all__ = ["cache_key", "explain_miss"]


@dataclass(frozen=True)
class _Static:
    name: str = field(compare=False)
    kind: type  # jit tells 1 from 1.0 in a static argument itself, though not inside one.
    value: Any


@dataclass(frozen=True)
class _Leaf:
    name: str = field(compare=False)
    shape: tuple[int, ...]
    dtype: Any
    weak: bool

    def __str__(self) -> str:
        return f"{'weak ' * self.weak}{self.dtype}[{','.join(map(str, self.shape))}]"


@dataclass(frozen=True)
class _Traced:
    name: str = field(compare=False)
    structure: Any
    leaves: tuple[_Leaf, ...]


@dataclass(frozen=True)
class _Key:
    fn: Callable[..., Any]
    args: tuple[_Static | _Traced, ...]


def cache_key(fn: Callable[..., Any], *args: Any, static_argnums: int | Sequence[int] = ()) -> _Key:
    """A hashable value that is equal for two calls if `jit(fn, static_argnums=…)` traces once for both.

    It holds the function, the static values, and the structure, shapes and dtypes of the rest. It
    leaves out JAX's settings and the placement of arrays on devices, which `jit` also considers.
    Nothing is traced or run. An argument that cannot be part of a key raises an error that names it.

    >>> cache_key(abs, 1.0) == cache_key(abs, 2.0)
    True
    >>> cache_key(abs, 1.0, static_argnums=0) == cache_key(abs, 2.0, static_argnums=0)
    False
    """
    if not callable(fn):
        raise TypeError(f"Give the function first, as in cache_key(f, x). Got a {type(fn).__name__}.")
    positions = [static_argnums] if isinstance(static_argnums, int) else list(static_argnums)
    if not all(isinstance(i, int) and -len(args) <= i < len(args) for i in positions):
        raise ValueError(
            f"static_argnums must be positions among the {len(args)} arguments, got {static_argnums!r}."
        )
    static = {position % len(args) for position in positions}
    named = enumerate(zip(_argument_names(fn, len(args)), args, strict=True))
    return _Key(fn, tuple((_static if i in static else _traced)(name, arg) for i, (name, arg) in named))


def explain_miss(first: _Key, second: _Key) -> list[str]:
    """Why the calls with these two keys will not share a program: empty if they will.

    >>> def scale(x, mode): ...
    >>> first = cache_key(scale, np.ones(3, "float32"), "mul", static_argnums=1)
    >>> second = cache_key(scale, np.ones(4, "float32"), "div", static_argnums=1)
    >>> explain_miss(first, second)
    ['`x` changed from float32[3] to float32[4].', "`mode` is static, and changed from 'mul' to 'div'."]
    """
    if not (isinstance(first, _Key) and isinstance(second, _Key)):
        raise TypeError(
            f"Expected two results of cache_key, got a {type(first).__name__} and a {type(second).__name__}."
        )
    reasons = []
    if first.fn != second.fn:
        reasons.append(
            "The function is a different object. Each `lambda`, `def` or `partial` makes a new one."
        )
    if len(first.args) != len(second.args):
        return [*reasons, f"The number of arguments changed from {len(first.args)} to {len(second.args)}."]
    for old, new in zip(first.args, second.args, strict=True):
        if old != new:
            reasons += _explain_argument(old, new)
    return reasons


def _argument_names(fn: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(fn).parameters.values())
    except (TypeError, ValueError):  # Some built-in callables keep their signature to themselves.
        parameters = []
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return [names[i] if i < len(names) else f"args[{i}]" for i in range(count)]


def _static(name: str, value: Any) -> _Static:
    try:
        hash(value)
    except TypeError as error:
        raise ValueError(
            f"`{name}` is static, but cannot be hashed ({error}). Build it from frozen dataclasses, "
            "tuples, strings and numbers, and pass arrays as ordinary arguments."
        ) from None
    return _Static(name, type(value), value)


def _traced(name: str, tree: Any) -> _Traced:
    leaves, structure = jax.tree.flatten_with_path(tree)
    for kind, static in _nodes(structure):
        if any(isinstance(value, np.ndarray | jax.Array) for value in jax.tree.leaves(static)):
            raise ValueError(
                f"`{name}` has an array in a static field of {kind.__name__}. Static fields are compared "
                "with `==`, which for arrays gives an array. Make it a leaf."
            )
    return _Traced(name, structure, tuple(_leaf(name + jax.tree_util.keystr(at), x) for at, x in leaves))


def _leaf(name: str, value: Any) -> _Leaf:
    try:
        array = jax.typeof(value)
    except TypeError:
        raise TypeError(
            f"`{name}` is a leaf of type {type(value).__name__}, and `jit` can trace only arrays and "
            "numbers. Make it static, or, if it holds numbers, register its class as a pytree."
        ) from None
    return _Leaf(name, array.shape, array.dtype, array.weak_type)


def _nodes(structure: Any) -> Iterator[tuple[type, Any]]:
    """The class and the static part of each container, outermost first."""
    if node := structure.node_data():
        yield node
        for child in structure.children():
            yield from _nodes(child)


def _explain_argument(old: _Static | _Traced, new: _Static | _Traced) -> list[str]:
    if isinstance(old, _Static) and isinstance(new, _Static):
        if old.kind is new.kind and old.kind.__eq__ is object.__eq__:
            change = f"is a different {old.kind.__name__} object. Its class compares by identity"
        elif old.value == new.value:
            change = f"changed type from {old.kind.__name__} to {new.kind.__name__}"
        else:
            change = f"changed from {old.value!r} to {new.value!r}"
        return [f"`{new.name}` is static, and {change}."]
    if isinstance(old, _Static) or isinstance(new, _Static):
        return [f"`{new.name}` is static in only one of the calls."]
    if old.structure == new.structure:
        pairs = zip(old.leaves, new.leaves, strict=True)
        return [f"`{b.name}` changed from {a} to {b}." for a, b in pairs if a != b]
    if change := _changed_node(old.structure, new.structure):
        return [f"In `{new.name}`, {change}"]
    return [f"The structure of `{new.name}` changed from {old.structure} to {new.structure}."]


def _changed_node(old: Any, new: Any) -> str:
    """A difference that printing the two structures would bury or hide, or nothing."""
    if not (old.node_data() and new.node_data()):
        return ""
    (kind, before), (other, after) = old.node_data(), new.node_data()
    if kind is not other:
        redefined = kind.__name__ == other.__name__
        return f"{kind.__name__} is another class of that name. Was it redefined?" if redefined else ""
    if before != after:
        part = "keys" if issubclass(kind, dict) else "static fields"
        return f"the {part} of {kind.__name__} changed from {before!r} to {after!r}."
    return next(filter(None, map(_changed_node, old.children(), new.children())), "")
