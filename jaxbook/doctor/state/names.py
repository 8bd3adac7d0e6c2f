"""The globals and modules that a function's code names, read from its bytecode."""

import dis
import functools
import sys
import types
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any

from .parts import is_a


def with_nested(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of every function defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)


@functools.lru_cache(maxsize=4096)
def _operands(code: CodeType, *operations: str) -> tuple[str, ...]:
    found = (op for each in with_nested(code) for op in dis.get_instructions(each))
    return tuple(dict.fromkeys(op.argval for op in found if op.opname in operations))


def globals_in(code: CodeType) -> tuple[str, ...]:
    """The globals that a function reads or sets, with those of the functions defined inside it."""
    return _operands(code, "LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME", "STORE_NAME")


def globals_set_by(code: CodeType) -> tuple[str, ...]:
    """The globals that a function assigns or deletes."""
    return _operands(code, "STORE_GLOBAL", "DELETE_GLOBAL")


def names_in(code: CodeType) -> tuple[str, ...]:
    """Every global and attribute that a function names."""
    return tuple(dict.fromkeys(name for each in with_nested(code) for name in each.co_names))


def named_by(code: CodeType, namespace: dict[str, Any], closure: Iterable[Any] = ()) -> list[Any]:
    """The globals that a function names, the modules that it imports, and what it takes from modules."""
    names = names_in(code)
    found = [*closure, *(namespace[name] for name in globals_in(code) if name in namespace)]
    found += [sys.modules.get(name) for name in _operands(code, "IMPORT_NAME")]
    opened: set[int] = set()
    for value in found:  # The list grows as modules are opened.
        if is_a(value, types.ModuleType) and id(value) not in opened:
            opened.add(id(value))
            found += [vars(value)[name] for name in names if name in vars(value)]
    return found
