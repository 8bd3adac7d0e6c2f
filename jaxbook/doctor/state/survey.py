"""Find everything that a call could change: through its arguments, its closures and the globals it names."""

import collections
import functools
import mmap
import queue
import random
import sys
import threading
import types
import weakref
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

import jax
import numpy as np

from ..sites import UserCode
from ..values import article, is_plain_object, is_tracer
from . import libraries, parts
from .names import globals_in, named_by, with_nested
from .parts import Part, is_a

MOST_OBJECTS = 200_000
MOST_BYTES = 2**28
"""The limits on what is saved of globals and closures. Past them, the function runs only once."""
_SCALARS = frozenset((int, float, str, bool, bytes, types.NoneType, object))
_NAMEABLE = (types.ModuleType, types.BuiltinFunctionType, types.FunctionType)
_GENERATORS = (random.Random, np.random.RandomState)


class Path(NamedTuple):
    """How an object was reached."""

    name: str
    """The argument or variable that it is in."""
    is_argument: bool
    owner: int | None = None
    """The id of the outermost library object that it is inside."""
    is_inside: bool = False


@dataclass
class Obstacle:
    """An object that cannot be put back as it was."""

    path: Path
    what: str
    read: Callable[[], Any] | None = None
    """Shows whether it has changed. Without this, it is taken to have changed."""
    is_stream: bool = False
    only_if_changed: bool = False

    def __post_init__(self) -> None:
        self._before = self._read()

    def _read(self) -> Any:
        try:
            return self.read() if self.read else object()
        except (OSError, ValueError):  # A pipe has no position.
            return object()

    @property
    def changed(self) -> bool:
        """Whether it may differ from how it was found."""
        return bool(self._read() != self._before)

    def __str__(self) -> str:
        return f"`{self.path.name}` {'holds' if self.path.is_inside else 'is'} {self.what}"


class Survey:
    """The state that some values lead to, saved as it is now. With `save=False`, arrays are only listed."""

    def __init__(self, user_code: UserCode, roots: Iterable[tuple[Any, Path]], save: bool = True) -> None:
        self.parts: list[tuple[Part, Path]] = []
        self.obstacles: list[Obstacle] = []
        self.keys: set[Hashable] = set()
        self.closures: dict[CodeType, list[Any]] = {}
        """All of the user's code that was found, and the modules and functions that each closes over."""
        self.met_again: dict[int, Any] = {}
        """By id, the objects in the arguments that a global or a closure also leads to."""
        self.has_executable = False
        """Whether there is a program that was compiled ahead of time."""
        self._user_code, self._save, self._bytes, self._objects = user_code, save, 0, 0
        self._seen: dict[int, Any] = {}
        # Arguments go first, so that an object that is also a global counts as an argument.
        self._waiting: list[collections.deque[tuple[Any, Path]]] = [collections.deque(), collections.deque()]
        for value, path in roots:
            self._waiting[not path.is_argument].append((value, path))
        while waiting := self._waiting[0] or self._waiting[1]:
            value, path = waiting.popleft()
            if type(value) in _SCALARS or id(value) in self._seen:
                if id(value) in self._seen and not path.is_argument:
                    self.met_again[id(value)] = value
                continue
            self._seen[id(value)] = value
            self._objects += not path.is_argument
            if self._objects > MOST_OBJECTS:
                self.obstacles.append(Obstacle(path._replace(is_inside=True), "too many objects to save"))
                break
            try:
                self._visit(value, path)
            except Exception:  # An object that cannot be looked at cannot be saved either.
                self._cannot_save(value, path)

    def _follow(self, values: Iterable[Any], path: Path) -> None:
        path = path._replace(is_inside=True)
        self._waiting[not path.is_argument].extend((v, path) for v in values if type(v) not in _SCALARS)

    def _keep(self, part: Part, path: Path) -> None:
        self.parts.append((part, path))
        self.keys.add(part.key)
        self._follow(part.references, path)

    def _keep_variable(self, part: Part, name: str) -> None:
        if part.key not in self.keys:
            self.parts.append((part, path := Path(name, False)))
            self.keys.add(part.key)
            self._waiting[1].extend((value, path) for value in part.references)

    def _cannot_save(self, value: Any, path: Path, **details: Any) -> None:
        what = "an open file" if hasattr(type(value), "fileno") else article(f"{type(value).__name__} object")
        what = "a generator" if "generator" in type(value).__name__ else what
        self.obstacles.append(Obstacle(path, what, **details))

    def _visit(self, value: Any, path: Path) -> None:
        kind = type(value)
        if is_a(value, types.FunctionType):
            self._visit_function(value, path)
        elif is_a(value, types.ModuleType):
            is_handmade = vars(value).get("__spec__") is None and "." not in value.__name__
            is_users = self._user_code.owns(vars(value).get("__file__") or "")
            if is_users or (is_handmade and not _has_file(value)):
                self._keep_namespace(vars(value), value.__name__, "__")
        elif is_a(value, type):
            if self._is_users(value):
                self._keep(parts.class_attributes(value), inside := Path(value.__name__, False))
                self._follow([*value.__bases__, type(value)], inside)
        elif is_a(value, types.FrameType):
            self._visit_code(value.f_code, value.f_globals)
            if value.f_code.co_name != "<module>":
                self._follow(list(value.f_locals.values()), path)
        elif any(value is each for each in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
            pass  # They are muted in a further run.
        elif is_a(value, (*libraries.WRAPPERS, weakref.ref)):
            self._follow(libraries.held_by(value), path)
            self._visit_additions(value, path)
        elif libraries.is_jax(kind.__module__) and not is_a(value, jax.Ref):
            self._visit_jax_object(value, path)
        elif read := libraries.change_reader(value):
            if not callable(value) or is_plain_object(value.__wrapped__):
                self._cannot_save(value, path, read=read, only_if_changed=True)
                self._follow(libraries.held_by(value), path)
        elif is_a(value, np.void):  # A record is a view of its array.
            self._follow([value.base], path)
        elif is_a(value, libraries.CONSTANTS):
            self._visit_additions(value, path)
        elif "cython_function" not in kind.__name__ and kind.__module__ != "typing":
            self._visit_instance(value, path)

    def _visit_additions(self, value: Any, path: Path) -> None:
        """What the user has added to an object that cannot itself change."""
        if self._is_users(type(value)) or is_a(value, functools.partial):
            for part in parts.attributes(value):
                self._keep(part, path)
            self._follow([type(value)], path)

    def _keep_namespace(self, namespace: dict[str, Any], owner: str, private: str) -> None:
        def names() -> list[str]:
            return [name for name in list(namespace) if not name.startswith(private)]

        for name in names():
            self._keep_variable(parts.global_variable(namespace, name), f"{owner}.{name}")
        self.obstacles.append(
            Obstacle(Path(owner, False, None, True), "a new name", names, only_if_changed=True)
        )

    def _is_users(self, kind: type) -> bool:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        return kind is not types.SimpleNamespace and (is_plain_object(kind) or self._user_code.owns(file))

    def _visit_jax_object(self, value: Any, path: Path) -> None:
        if not isinstance(value, jax.Array):  # Only its functions and refs can lead to anything that changes.
            self.has_executable |= is_a(value, jax.stages.Compiled)
            if type(value) is libraries.JITTED:
                self._keep_namespace(vars(value), getattr(value, "__name__", path.name), "_")
            held = getattr(value, "__dict__", {}).values()
            self._follow([each for each in held if callable(each) or is_a(each, jax.Ref)], path)
        elif not is_tracer(value) and not path.is_argument:
            self.obstacles.append(Obstacle(path, "a deleted array", value.is_deleted, only_if_changed=True))

    def _visit_function(self, function: types.FunctionType, path: Path) -> None:
        code, cells = function.__code__, function.__closure__ or ()
        held = [each for cell in cells for each in parts.cell(cell).references]
        if not self._user_code.wrote(code):  # It may wrap the user's function, or hold their objects.
            only_functions = libraries.is_jax(function.__module__)
            self._follow([each for each in held if callable(each) or not only_functions], path)
            return
        for name, cell in zip(code.co_freevars, cells, strict=True):
            self._keep_variable(parts.cell(cell), name)
        own = Path(function.__name__, False)
        self._follow([function.__defaults__, function.__kwdefaults__, vars(function)], own)
        self._visit_code(code, function.__globals__)
        for inner in with_nested(code):
            self.closures.setdefault(inner, []).extend(each for each in held if is_a(each, _NAMEABLE))

    def _visit_code(self, code: CodeType, namespace: dict[str, Any]) -> None:
        for name in globals_in(code):
            self._keep_variable(parts.global_variable(namespace, name), name)
        for value in named_by(code, namespace):
            # Of a library's module, only a function that draws from its one generator leads anywhere.
            if is_a(value, types.ModuleType) or is_a(getattr(value, "__self__", None), _GENERATORS):
                self._follow([value], Path(code.co_name, False))

    def _visit_instance(self, value: Any, path: Path) -> None:
        kind = type(value)
        is_container = kind.__module__ in ("builtins", "collections", "types")
        if not self._is_users(kind) and not is_container and path.owner is None:
            path = path._replace(owner=id(value))
        if is_a(value, np.ndarray) and not self._may_copy(value, path):
            return
        if is_a(value, np.random.Generator):
            self._follow([value.bit_generator, value.bit_generator.seed_seq], path)
            return
        is_known = self._is_users(kind) or libraries.is_understood(kind.__module__)
        held = parts.contents(value)
        if held is None and (libraries.is_native(kind) or not is_known or is_a(value, threading.Thread)):
            is_stream = is_a(value, libraries.STREAMS)
            read = libraries.position_reader(value) if is_stream else None
            self._cannot_save(value, path, read=read, is_stream=is_stream)
            if is_a(value, (*libraries.PASSING_ON, queue.SimpleQueue)):
                self._follow(libraries.held_by(value), path)
            return
        for part in [held, *parts.attributes(value)] if held else parts.attributes(value):
            self._keep(part, path)
        self._follow([kind, value.default_factory if is_a(value, collections.defaultdict) else None], path)

    def _may_copy(self, values: np.ndarray, path: Path) -> bool:
        memory = parts.memory_of(values)
        self.keys.add(id(memory))
        if not values.flags.writeable or not self._save:
            return False
        self._bytes += values.nbytes * (not path.is_argument)
        if is_a(memory, mmap.mmap):
            self.obstacles.append(Obstacle(path, "an array that is mapped to a file"))
        elif self._bytes > MOST_BYTES and not path.is_argument:
            self.obstacles.append(Obstacle(path, "more data than is worth copying"))
        else:
            what = "an array whose shape or flags were changed"
            layout = Obstacle(
                path, what, lambda: (values.shape, values.flags.writeable), only_if_changed=True
            )
            self.obstacles.append(layout)
            return True
        return False


def _has_file(module: types.ModuleType) -> bool:
    return "__file__" in vars(module) or module.__name__ in sys.builtin_module_names
