"""What is known about the objects of Python and of other libraries: which can change, and which hide it."""

import datetime
import decimal
import functools
import gc
import io
import itertools
import logging
import operator
import pathlib
import re
import socket
import sys
import threading
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np

from ..values import CACHED_FUNCTION, held_by_cache, package_of
from ..variables import TUPLE_FIELD
from .parts import is_a

CONSTANTS = (
    *(int, float, complex, str, bytes, range, slice, types.NoneType, types.EllipsisType),
    *(np.generic, np.dtype, type(np.sum), re.Pattern, decimal.Decimal, pathlib.PurePath),
    *(datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo),
    *(operator.itemgetter, operator.attrgetter, types.GenericAlias, types.UnionType, types.CodeType),
    *(types.MemberDescriptorType, types.GetSetDescriptorType, types.MethodDescriptorType),
    *(types.WrapperDescriptorType, TUPLE_FIELD, type(threading.RLock())),
    logging.Logger,  # What it writes in a further run is muted.
)
WRAPPERS: tuple[type, ...] = (
    *(tuple, frozenset, functools.partial, property, staticmethod, classmethod, types.MappingProxyType),
    *(types.MethodType, types.BuiltinMethodType, types.MethodWrapperType),
    *(np.ufunc, type({}.keys()), type({}.values()), type({}.items())),
)
"""These never change, but what they hold may."""
JITTED = type(jax.jit(len))
STREAMS = (Iterator, io.IOBase, socket.socket)
PASSING_ON = (types.GeneratorType, map, filter, zip, enumerate, itertools.islice, itertools.chain)
"""The iterators that cannot advance unless something that they hold does."""

_STATELESS = frozenset(
    ("numpy", "scipy", "jax", "jaxlib", "ml_dtypes", "ml_collections", "opt_einsum", "einops", "jaxtyping")
    + ("attr", "attrs", "beartype", "typeguard", "typing_extensions", "tqdm", "pytest", "_pytest")
)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def is_jax(module: Any) -> bool:
    """Whether a module's name is one of JAX's own."""
    return package_of(module) in ("jax", "jaxlib")


@functools.cache
def is_understood(module: str) -> bool:
    """Whether a library keeps its state in the objects that it hands out, as those built on JAX do.

    Matplotlib does not, nor does a library that logs experiments, and a call of theirs cannot be undone.
    """
    package = package_of(module)
    if package in _STATELESS or package in sys.stdlib_module_names:
        return True
    if package == "jaxbook":
        return not module.startswith("jaxbook.plots") and not module.endswith(".figures")
    loaded = [each for name, each in list(sys.modules.items()) if package_of(name) == package]
    return any(getattr(each, "__dict__", {}).get("jnp") is jax.numpy for each in loaded)


def is_native(kind: type) -> bool:
    """Whether a class has a base written in C, whose state Python cannot see."""
    return any(
        not base.__flags__ & _HEAP_TYPE
        or base.__flags__ & _IMMUTABLE_TYPE
        or is_a(vars(base).get("__new__"), types.BuiltinFunctionType)
        for base in kind.__mro__[:-1]
        if base.__module__ != "typing" and base is not types.SimpleNamespace
    )


def held_by(wrapper: Any) -> list[Any]:
    """What an object that Python cannot look into refers to."""
    if is_a(wrapper, weakref.ref):
        return [weakref.ref.__call__(wrapper)]
    if is_a(wrapper, CACHED_FUNCTION):  # Its table must not be restored without its list of ages.
        return [each for each in held_by_cache(wrapper) if type(each).__name__ != "_lru_list_elem"]
    return [each for each in gc.get_referents(wrapper) if not is_a(each, types.FrameType)]


def position_reader(stream: Any) -> Callable[[], Any] | None:
    """A function that tells how far a file or an iterator has got, if that can be known."""
    if is_a(stream, PASSING_ON):
        return lambda: (getattr(getattr(stream, "gi_frame", None), "f_lasti", 0), *map(id, held_by(stream)))
    if is_a(stream, itertools.count):
        return stream.__repr__
    if is_a(stream, io.TextIOWrapper):  # Its own `tell` would flush it.
        return (lambda: None) if stream.closed else None
    if is_a(stream, io.BufferedReader | io.BufferedWriter | io.BufferedRandom | io.StringIO | io.BytesIO):
        return lambda: stream.closed or stream.tell()
    return getattr(stream, "__length_hint__", None) if is_native(type(stream)) else None


def change_reader(value: Any) -> Callable[[], Any] | None:
    """For an object that cannot be restored but seldom changes, a function that shows whether it has."""
    if is_a(value, type(threading.Lock())):
        return value.locked
    if is_a(value, np.random.SeedSequence):
        return lambda: value.n_children_spawned
    return (lambda: value.cache_info().currsize) if is_a(value, CACHED_FUNCTION) else None
