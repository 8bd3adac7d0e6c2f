"""Look up the variables that a line of code names, without running any of the user's code."""

import ast
import builtins
import dis
import functools
import inspect
import types
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, NamedTuple

import jax
import numpy as np

MISSING: Any = object()
TUPLE_FIELD = type(vars(NamedTuple("_", [("a", int)]))["a"])
_NO_EFFECT = ("COPY", "PUSH_NULL", "EXTENDED_ARG")


class Path(NamedTuple):
    """A name and what is taken from it, such as `self.rates["eur"]`."""

    root: str
    steps: tuple[tuple[str, Any], ...]
    """Each is ("attribute", name), ("item", key) or ("item named", the variable that holds the key)."""
    span: tuple[int | None, ...] = ()


@functools.lru_cache(maxsize=512)
def paths_by_line(code: CodeType) -> dict[int, list[Path]]:
    """The paths on each line. They come from the bytecode, which is there even if the source is not."""
    found: dict[int, list[Path]] = {}
    ops = [op for op in dis.get_instructions(code) if op.opname not in _NO_EFFECT]
    for index, op in enumerate(ops):
        action, _, scope = op.opname.partition("_")
        line = op.positions.lineno if op.positions else None
        if line and action in ("LOAD", "STORE") and scope.startswith(("FAST", "GLOBAL", "DEREF", "NAME")):
            *others, root = op.argval if isinstance(op.argval, tuple) else (op.argval,)
            found.setdefault(line, []).extend(Path(name, ()) for name in others)
            found[line].append(_follow(root, ops[index : index + 16] if action == "LOAD" else [op]))
    return found


def _follow(root: str, ops: list[dis.Instruction]) -> Path:
    steps: list[tuple[str, Any]] = []
    at = 0
    while at + 1 < len(ops):
        op, then = ops[at + 1], ops[min(at + 2, len(ops) - 1)]
        constant = op.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
        if op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            if op.argval == "get" and then.opname == "LOAD_CONST":
                steps.append(("item", then.argval))
                break
            steps.append(("attribute", op.argval))
            at += 1
        elif (then.opname == "BINARY_SUBSCR" or then.argrepr == "[]") and (
            constant or op.opname in ("LOAD_FAST", "LOAD_DEREF")
        ):
            steps.append(("item" if constant else "item named", op.argval))
            at += 2
        else:
            break
    return Path(root, tuple(steps), tuple(ops[at].positions or ()))


@dataclass(frozen=True)
class Variable:
    """A path, followed as far as it leads through plain data."""

    path: Path
    scope: str
    """Whether its root is "global", "free" or "local"."""
    chain: tuple[Any, ...]
    """The root's value, and the value after each step."""
    rest: str
    """The method or property at which it stopped, if any."""

    @property
    def value(self) -> Any:
        """The value at the end."""
        return self.chain[-1]

    @property
    def name(self) -> str:
        """The path as the user would write it."""
        parts = (f".{key}" if kind == "attribute" else f"[{key!r}]" for kind, key in self.path.steps)
        return self.path.root + "".join(parts)

    def from_root(self, root: Any) -> Any:
        """What the path would lead to from this value of its root."""
        return functools.reduce(_take, self.path.steps, root)


def root_value(name: str, frame: FrameType) -> tuple[str, Any]:
    """The scope and the value of a name in a frame."""
    code = frame.f_code
    if name in code.co_freevars:
        return "free", frame.f_locals.get(name, MISSING)
    if name in code.co_varnames or name in code.co_cellvars:
        return "local", frame.f_locals.get(name, MISSING)
    return "global", frame.f_globals.get(name, vars(builtins).get(name, MISSING))


def look_up(path: Path, frame: FrameType) -> Variable:
    """Follow a path in a frame."""
    scope, value = root_value(path.root, frame)
    chain, steps, rest = [value], [], ""
    for kind, key in path.steps:
        step = ("item", root_value(key, frame)[1]) if kind == "item named" else (kind, key)
        value = _take(value, step)
        if value is MISSING:
            rest = key if kind == "attribute" else ""
            break
        chain.append(value)
        steps.append(step)
    return Variable(Path(path.root, tuple(steps), path.span), scope, tuple(chain), rest)


def on_line(frame: FrameType, line: int) -> list[Variable]:
    """Every variable that a line names."""
    return [look_up(path, frame) for path in paths_by_line(frame.f_code).get(line, ())]


def value_of(node: Any, frame: FrameType) -> Any:
    """The value of a literal, a name or a path in the syntax tree. Anything else is MISSING."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return root_value(node.id, frame)[1]
    if isinstance(node, ast.Attribute):
        return _take(value_of(node.value, frame), ("attribute", node.attr))
    if isinstance(node, ast.Subscript):
        return _take(value_of(node.value, frame), ("item", value_of(node.slice, frame)))
    return MISSING


def _take(holder: Any, step: tuple[str, Any]) -> Any:
    kind, key = step
    if holder is MISSING or isinstance(holder, jax.Array | np.ndarray):
        return MISSING
    if kind == "item":
        if isinstance(holder, dict) and isinstance(key, str | int):
            return dict.get(holder, key, MISSING)
        in_range = type(holder) in (list, tuple) and type(key) is int and -len(holder) <= key < len(holder)
        return holder[key] if in_range else MISSING
    if isinstance(holder, types.ModuleType):
        return vars(holder).get(key, MISSING)
    value = inspect.getattr_static(holder, key, MISSING)
    if isinstance(value, (types.MemberDescriptorType, TUPLE_FIELD)):
        return getattr(holder, key, MISSING)
    is_own = key in getattr(holder, "__dict__", ()) and not isinstance(holder, type)
    return MISSING if hasattr(type(value), "__get__") and not is_own else value
