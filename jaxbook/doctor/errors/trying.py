"""Try the code that a fix proposes, before it is offered. None of the user's own functions is called."""

import ast
import warnings
from types import ModuleType
from typing import Any

import jax
import numpy as np

from ..values import module_of
from ..variables import MISSING
from .crash import Crash

_OURS = {"jax": jax, "jnp": jax.numpy}
_HARMLESS = (abs, bool, float, int, len, list, max, min, range, sum, tuple)


def runs(crash: Crash, code: str, **more: Any) -> bool:
    """Whether this expression can be traced where the error was raised. `more` gives values to new names."""
    try:
        reader = _Reader(crash, more)
        expression = ast.fix_missing_locations(reader.visit(ast.parse(code, mode="eval")))

        def evaluate(arrays: list[Any]) -> None:
            values = jax.tree.map(lambda leaf: _with_array(leaf, arrays), reader.values, is_leaf=_is_leaf)
            eval(compile(expression, "<proposal>", "eval"), values)

        with warnings.catch_warnings(action="ignore"):
            jax.eval_shape(evaluate, reader.arrays)
    except Exception:
        return False
    return True


class _Traced(int):
    """The position of a tracer's stand-in."""


def _with_array(leaf: Any, arrays: list[Any]) -> Any:
    return arrays[leaf] if isinstance(leaf, _Traced) else leaf


def _is_leaf(value: Any) -> bool:
    return type(value) not in (list, tuple, dict)


class _Reader(ast.NodeTransformer):
    """Puts a copy of its value in place of each variable, and raises where that could run the user's code."""

    def __init__(self, crash: Crash, more: dict[str, Any]) -> None:
        self.crash, self.known = crash, _OURS | more
        self.values: dict[str, Any] = {}
        self.arrays: list[Any] = []

    def visit(self, node: ast.AST) -> Any:
        value = self.crash.value(node) if isinstance(node, ast.Name | ast.Attribute) else MISSING
        if isinstance(node, ast.Name):
            value = self.known.get(node.id, value)
        elif value is MISSING:
            return self.generic_visit(node)
        name = f"_{len(self.values)}"
        self.values[name] = jax.tree.map(self._stand_in, value, is_leaf=_is_leaf)
        return ast.Name(name, ast.Load())

    def _stand_in(self, value: Any) -> Any:
        if isinstance(value, jax.core.Tracer):
            self.arrays.append(jax.ShapeDtypeStruct(value.shape, value.dtype))
            return _Traced(len(self.arrays) - 1)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return np.broadcast_to(value, value.shape)  # A view that cannot be written to.
        if isinstance(value, jax.Array | np.generic | int | float | complex | str | slice | None):
            return value
        home = value.__name__ if isinstance(value, ModuleType) else module_of(value)
        is_library = isinstance(value, np.ufunc) or home.partition(".")[0] in ("jax", "numpy", "math")
        if (is_library and not home.startswith("numpy.random")) or any(value is each for each in _HARMLESS):
            return value
        raise LookupError
