"""Values that a transformation cannot take or give back: unhashable static ones, and traced non-arrays."""

import ast
from typing import Any

import jax

from .. import syntax
from ..report import Finding, finding
from ..sites import Place, Site
from ..values import article, contents, is_plain_object
from ..variables import value_of
from . import source
from .crash import Crash
from .gradients import DERIVATIVES

_ONLY_ARRAYS = "JAX traces only arrays and numbers, alone or in tuples, lists, dicts and registered classes."
_ARRAYS = ("ArrayImpl", "ndarray")
_TREE_MAPS = (jax.tree.map, jax.tree_util.tree_map)


def noun(type_name: str) -> str:
    """Words for a value, from the full name of its type."""
    name = type_name.rpartition(".")[2]
    if name in ("function", "method", "partial", "PjitFunction", "custom_jvp", "custom_vjp", "ufunc"):
        return "a function"
    plain = {"str": "a string", "ArrayImpl": "a JAX array", "ndarray": "a NumPy array", "type": "a class"}
    if name in plain or name.endswith("Tracer"):
        return plain.get(name, "a traced array")
    return article(name) if name == type_name and name.islower() else f"an instance of `{name}`"


def _holding(type_name: str, crash: Crash) -> str:
    """The argument, or the part of one, that is of this type."""
    for name, value in source.passed(crash):
        for path, item in contents(value, name).items():
            if type(item).__name__ == type_name.rpartition(".")[2]:
                return path
    return ""


def _only_one(type_name: str, crash: Crash) -> str:
    """The argument of this type, unless there are several."""
    names = [
        name
        for name, value in source.passed(crash)
        if type_name.endswith(f".{type(value).__name__}") or type_name == type(value).__name__
    ]
    return names[0] if len(names) == 1 else ""


def unhashable(crash: Crash) -> Finding | None:
    """A static argument that cannot be a cache key."""
    match = crash.says("unhashable")
    if not match:
        return None
    kind = match[1] or "object"
    short, name, inner = (
        kind.rpartition(".")[2],
        _static_name(crash) or _only_one(kind, crash),
        crash.says("unhashable part"),
    )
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


def _static_name(crash: Crash) -> str:
    """The static parameter, if `jit` was given just one."""
    jit, names = source.applied(crash, "jit"), source.parameters(source.called_function(crash))
    call = jit.node if jit and isinstance(jit.node, ast.Call) else syntax.parent(jit.node) if jit else None
    chosen = syntax.argument(call, -1, "static_argnums", "static_argnames")
    values: list[Any] = (
        [each.value for each in ast.walk(chosen) if isinstance(each, ast.Constant)] if chosen else []
    )
    if len(values) != 1:
        return ""
    return values[0] if isinstance(values[0], str) else "".join(names[values[0] : values[0] + 1])


def returned(crash: Crash) -> Finding | None:
    """A transformed function returns something that is not an array."""
    match = crash.says("returned non-array")
    if not match:
        return None
    kind, defined = match[match.lastindex or 0], crash.says("returning function")
    function = source.function_at(defined[1], int(defined[2])) if defined else source.called_function(crash)
    results = syntax.results(function.node) if function else []
    place = syntax.place_of(results[-1], function.file) if function and results else crash.place
    message = (
        f"{source.function_name(function)} returns {noun(kind)}. The results of a transformed function come "
        f"out of JAX's own program, and {_ONLY_ARRAYS}"
    )
    fix = "Return only arrays, such as a number that stands for the choice, and build the rest outside."
    if "instance" in noun(kind):
        fix = _register(kind)
    return finding("not-a-pytree", place, message, fix)


def _register(kind: str) -> str:
    name = kind.rpartition(".")[2]
    return f"Make `{name}` a `NamedTuple`, or a dataclass under `@jax.tree_util.register_dataclass`."


def not_an_array(crash: Crash) -> Finding | None:
    """A string, function or plain object as a traced argument."""
    to_jit = crash.says("not an array")
    match = to_jit or crash.says("not a JAX type")
    if not match or _is_plain_array_call(crash):
        return None
    kind = match[1] if to_jit else match[match.lastindex or 0]
    name = to_jit[2] if to_jit else _holding(kind, crash)
    what = noun(kind) + " of non-numbers" * kind.endswith("ndarray")
    receiver = "`jit`" if to_jit else syntax.quote(getattr(crash.node, "func", None), "the transformation")
    message = (
        f"{f'`{name}`' if name else 'One of the arguments'} is {what}, and {receiver} tried to trace it. "
        f"{_ONLY_ARRAYS}"
    )
    fix = (
        "Keep it out of the traced arguments: let the function take it from outside, or bind it with "
        "`functools.partial`."
    )
    if name == "self":
        fix = (
            "Compile a plain function of the arrays, and call it from the method. Or register the class as "
            "a pytree."
        )
    elif "instance" in what:
        fix = _register(kind)
    elif to_jit and name.isidentifier():
        fix = f'Make it static, with `static_argnames="{name}"` in `jax.jit`.'
    elif what == "a function":
        fix = "Wrap it in `jax.tree_util.Partial`, which is a pytree, or keep it out of the traced arguments."
    place = source.call_or_application(crash, *(("jit",) if to_jit else (*DERIVATIVES, "vmap", "checkpoint")))
    return finding("not-a-pytree", place, message, fix)


def _is_plain_array_call(crash: Crash) -> bool:
    """Whether this is an ordinary wrong argument, such as `jnp.sin("a")`, that happens to meet `jit`."""
    name = crash.name_of(crash.node)
    return bool(name) and vars(jax.numpy).get(name) is crash.callee


def opaque_to_tree_map(crash: Crash) -> Finding | None:
    """`jax.tree.map` hands its function a whole object, because it cannot see inside."""
    for entry in reversed(crash.frames[-2:] if isinstance(crash.error, TypeError) else ()):
        call = syntax.node_at(Site(entry.tb_frame.f_code, entry.tb_lasti))
        if not isinstance(call, ast.Call) or value_of(call.func, entry.tb_frame) not in _TREE_MAPS:
            continue
        for tree in call.args[1:]:
            for leaf in jax.tree.leaves(value_of(tree, entry.tb_frame)):
                kind = type(leaf).__name__
                if is_plain_object(leaf) and f"{kind}'" in crash.text:
                    message = (
                        f"`{syntax.text(call.func)}` looks inside tuples, lists, dicts and registered "
                        f"classes. `{kind}` is none of these, so the function was given the whole object, "
                        "and not the arrays in it."
                    )
                    return finding(
                        "not-a-pytree",
                        Place(entry.tb_frame.f_code.co_filename, call.lineno),
                        message,
                        _register(kind),
                    )
    return None


def opaque_to_optax(crash: Crash) -> Finding | None:
    """The same, when it is Optax that maps over the parameters."""
    match = crash.says("not an array argument")
    if not match or not any(
        entry.tb_frame.f_globals.get("__name__", "").startswith("optax.") for entry in crash.stack
    ):
        return None
    if "instance" not in noun(match[1]):
        return None
    message = f"Optax looks for the arrays in a pytree, and was given {noun(match[1])}. {_ONLY_ARRAYS}"
    return finding("not-a-pytree", crash.place, message, _register(match[1]))


EXPLAINERS = (unhashable, returned, not_an_array, opaque_to_tree_map, opaque_to_optax)
