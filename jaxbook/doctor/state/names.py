"""The globals and modules that a function's code names, read from its bytecode."""

import dis
import functools
import sys
import types
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .parts import is_a


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


@functools.lru_cache(maxsize=4096)
def _operands(code: CodeType, *operations: str) -> tuple[str, ...]:
    found = (op for each in _with_nested(code) for op in dis.get_instructions(each))
    return tuple(dict.fromkeys(op.argval for op in found if op.opname in operations))


def globals_in(code: CodeType) -> tuple[str, ...]:
    """The globals that a function reads or sets, with those of the functions defined inside it."""
    return _operands(code, "LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME", "STORE_NAME")


def named_by(code: CodeType, namespace: dict[str, Any]) -> list[Any]:
    """The globals that a function names, the modules that it imports, and what it takes from modules."""
    names = dict.fromkeys(name for each in _with_nested(code) for name in each.co_names)
    found = [namespace[name] for name in globals_in(code) if name in namespace]
    found += [sys.modules.get(name) for name in _operands(code, "IMPORT_NAME")]
    opened: set[int] = set()
    for value in found:  # The list grows as modules are opened.
        if is_a(value, types.ModuleType) and id(value) not in opened:
            opened.add(id(value))
            found += [vars(value)[name] for name in names if name in vars(value)]
    return found
