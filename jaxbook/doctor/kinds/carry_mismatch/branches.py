"""Branches of `cond` or `switch` that disagree on the type of their result."""

import ast
from typing import Any

import jax

from ... import syntax
from ...errors import source
from ...errors.crash import Crash
from ...errors.source import Written
from ...report import Finding, finding
from ...syntax import quote, text
from ...versions import WORDING
from .carries import can_widen, part_of, split_type

_FILLERS = (
    "zeros",
    "ones",
    "full",
    "empty",
    "array",
    "asarray",
    "zeros_like",
    "ones_like",
    "float32",
    "int32",
)


def unequal_branches(crash: Crash) -> Finding | None:
    """Branches of `cond` or `switch` with different results."""
    if not crash.says("branches"):
        return None
    named = WORDING["branch function"].findall(crash.text)
    types = crash.says("branch types")
    kinds = list(types.groups()) if types else ["", ""]
    functions = [_branch(label, file, int(line), crash) for label, file, line in named] + [None, None]
    results = [next(reversed(syntax.results(each.node)), None) if each else None for each in functions[:2]]
    odd = max(
        (1, 0),
        key=lambda at: (
            _is_outvoted(kinds[at], crash),
            _is_placeholder(results[at]),
            _is_narrower(kinds[at], kinds[1 - at]),
        ),
    )
    function, result, other = functions[odd], results[odd], results[1 - odd]
    described = [f", which is {kind}" if kind else "" for kind in kinds]
    message = (
        "This branch returns "
        f"{quote(result, 'one thing' if result or not function else 'None')}{described[odd]}, but another "
        f"returns {quote(other, 'something else')}{described[1 - odd]}. JAX compiles every branch before it "
        "knows which will run, so all must give the same structure, shapes and dtypes."
    )
    fix = (
        "Return the same containers from every branch, with zeros of the right shape where one has nothing "
        "to say."
    )
    if types:
        (_, own_shape), (dtype, shape) = split_type(kinds[odd]), split_type(kinds[1 - odd])
        fix = (
            f"Make it {kinds[1 - odd]} too, as in `jnp.zeros({shape}, jnp.{dtype})`, or pad it to that shape."
        )
        if shape == own_shape:
            fix = f"Give it the same dtype, with `jnp.asarray({text(result)}, jnp.{dtype})`."
    place = crash.place
    if function and crash.user_code.owns(function.file):
        place = syntax.place_of(result or function.node, function.file)
    return finding("carry-mismatch", place, message, fix)


def _branch(label: str, file: str, line: int, crash: Crash) -> Written | None:
    """One branch. The call tells two lambdas on a line apart, which JAX's message does not."""
    node = syntax.argument(crash.node, 1 + (label == "false_fun"), label)
    if label.startswith("branch"):
        node = part_of(syntax.argument(crash.node, 1, "branches"), [int(label.removeprefix("branch"))])
    return source.function_in(node, crash) or source.function_at(file, line)


def _is_outvoted(kind: str, crash: Crash) -> bool:
    """Whether just one of a `switch`'s many branches gave this type."""
    results = [result for tracing, result in crash.traced if tracing.under[:1] == ["switch"]]
    types = [jax.typeof(each) for each in results if isinstance(each, jax.Array)]
    kinds = [(str(each.dtype), each.shape) for each in types]
    return bool(kind) and len(kinds) > 2 and kinds.count(split_type(kind)) == 1


def _is_placeholder(node: Any) -> int:
    """How many parts of a result are constants, as a branch with nothing to compute returns."""
    node = syntax.origin(node)
    if isinstance(node, ast.Tuple | ast.List | ast.Dict):
        parts = node.values if isinstance(node, ast.Dict) else node.elts
        return sum(map(_is_placeholder, parts))
    if isinstance(node, ast.UnaryOp):
        return _is_placeholder(node.operand)
    if isinstance(node, ast.Call) and syntax.last_name(node) in ("array", "asarray"):
        return min(1, _is_placeholder(syntax.argument(node, 0)))
    return (
        node is None or isinstance(node, ast.Constant) or syntax.last_name(node) in (*_FILLERS, "nan", "inf")
    )


def _is_narrower(kind: str, other: str) -> bool:
    return bool(kind) and can_widen(split_type(kind)[0], split_type(other)[0])
