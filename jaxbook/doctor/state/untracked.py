"""Read the code that has run for signs of an effect that no saved object would show."""

import importlib
import sys
import types
from collections.abc import Iterator
from typing import Any

from ..sites import UserCode, is_library
from . import libraries
from .names import globals_in, globals_set_by, named_by, names_in
from .parts import is_a
from .survey import Survey

_BY_NAME = ("globals", "exec", "eval", "__import__")
"""The built-in functions that reach variables which the code does not name."""
_SYSTEM_MODULES = ("posix", "nt", "atexit", "_signal")
_READING = ("cpu_count", "fspath", "getcwd", "getpid", "listdir", "lstat", "scandir", "stat", "urandom")
_FIXED = (types.ModuleType, types.FunctionType, type, *libraries.CONSTANTS)


def untracked_effects(
    code: types.CodeType, namespace: dict[str, Any], survey: Survey, user_code: UserCode
) -> Iterator[str]:
    """Each reason why a function that ran with these globals must not run again."""
    named = named_by(code, namespace, survey.closures.get(code, ()))
    used = [name for name in _BY_NAME if name in globals_in(code) and name not in namespace]
    used += [name for name in ("addHandler", "handlers") if name in names_in(code)]
    for name in [*used, *filter(None, (_untracked_name(value, user_code) for value in named))]:
        yield f"the function uses `{name}`, whose effects cannot be undone"
    is_generated = "__name__" not in namespace or is_library(namespace.get("__file__") or "")
    if code not in survey.closures and not is_generated:  # An import or a library's registry led to it.
        variables = (namespace.get(name) for name in globals_in(code))
        has_state = code.co_freevars or globals_set_by(code) or not all(is_a(v, _FIXED) for v in variables)
        if has_state or code.co_name == "<module>":
            yield f"the function reaches `{code.co_name}` in a way that hides what that changes"


def _untracked_name(value: Any, user_code: UserCode) -> str:
    is_module = is_a(value, types.ModuleType)
    if value is importlib.import_module:
        return "import_module"
    if is_module or is_a(value, type | types.FunctionType):
        name = value.__name__ if is_module else value.__module__
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        is_foreign = is_library(file) and not user_code.owns(file)
        return name if is_foreign and not libraries.is_understood(name) else ""
    if is_a(value, types.BuiltinFunctionType) and value.__module__ in _SYSTEM_MODULES:
        return "" if value.__name__ in _READING else value.__name__
    shared = (name for name in ("path", "modules", "stdin") if value is not None and value is vars(sys)[name])
    return next((f"sys.{name}" for name in shared), "")
