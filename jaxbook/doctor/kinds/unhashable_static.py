"""A static argument that cannot be a key of `jit`'s cache."""

import ast

from .. import syntax
from ..errors import source
from ..errors.crash import Crash
from ..errors.types import noun
from ..kind import Kind
from ..report import Finding, finding

_ARRAYS = ("ArrayImpl", "ndarray")


def unhashable(crash: Crash) -> Finding | None:
    """A static argument that cannot be a cache key."""
    match = crash.says("unhashable")
    if not match:
        return None
    kind = match[1] or "object"
    short = kind.rpartition(".")[2]
    name = _static_name(crash) or _only_one(kind, crash)
    inner = crash.says("unhashable part")
    what = noun(kind) if match[1] else "not something that Python can hash and compare"
    fix = "Make the class a `@dataclass(frozen=True)` whose fields are numbers, strings and tuples."
    if short in ("list", "set"):
        fix = f"Pass a tuple: `tuple({name or '…'})`."
    elif short == "dict":
        fix = f"Pass a `NamedTuple` or a frozen dataclass, or `tuple({name or 'options'}.items())`."
    elif short in _ARRAYS or short.endswith("Tracer"):
        fix = (
            "Take it out of the static arguments, so that it is traced. If it decides a shape, pass a "
            "Python int or a tuple."
        )
    elif inner and inner[1].rpartition(".")[2] != short:
        what += f" that holds {noun(inner[1])}"
        fix = (
            "Make everything in it hashable: tuples in place of lists and dicts, and arrays as traced "
            "arguments."
        )
    message = (
        f"{f'The static argument `{name}`' if name else 'A static argument'} is {what}, which cannot be "
        "hashed. `jit` looks its compiled programs up by the values of the static arguments, as keys in a "
        "dict."
    )
    return finding("unhashable-static", source.call_or_application(crash, "jit", "pmap"), message, fix)


def _only_one(type_name: str, crash: Crash) -> str:
    """The argument of this type, unless there are several."""
    short = type_name.rpartition(".")[2]
    names = [name for name, value in source.passed(crash) if type(value).__name__ == short]
    return names[0] if len(names) == 1 else ""


def _static_name(crash: Crash) -> str:
    """The static parameter, if `jit` was given just one."""
    jit, names = source.applied(crash, "jit"), source.parameters(source.called_function(crash))
    call = jit.node if jit and isinstance(jit.node, ast.Call) else syntax.parent(jit.node) if jit else None
    values = syntax.constants(syntax.argument(call, -1, "static_argnums", "static_argnames"))
    if len(values) != 1:
        return ""
    return values[0] if isinstance(values[0], str) else "".join(names[values[0] : values[0] + 1])


KIND = Kind(
    "unhashable-static",
    chapter="jit_static_classes",
    rank=190,
    covers="a list, dict or array as a static argument",
    explainers=(unhashable,),
)
