"""A value that is not an array or a pytree, where a transformation needs one."""

import ast

import jax

from .. import syntax
from ..errors import source
from ..errors.crash import Crash
from ..errors.gradients import DERIVATIVES
from ..errors.types import is_function, is_own_class, noun
from ..kind import Kind
from ..report import Finding, finding
from ..sites import Site
from ..values import is_plain_object, paths_in
from ..variables import value_of

_ONLY_ARRAYS = "JAX traces only arrays and numbers, alone or in tuples, lists, dicts and registered classes."
_TREE_MAPS = (jax.tree.map, jax.tree_util.tree_map)


def _holding(type_name: str, crash: Crash) -> str:
    """The argument, or the part of one, that is of this type."""
    name = type_name.rpartition(".")[2]
    return next((path for path, item in paths_in(source.passed(crash)) if type(item).__name__ == name), "")


def returned(crash: Crash) -> Finding | None:
    """A transformed function returns something that is not an array."""
    kind = crash.names("returned non-array")
    if not kind:
        return None
    defined = crash.says("returning function")
    function = source.function_at(defined[1], int(defined[2])) if defined else source.called_function(crash)
    result = source.returned_by(function)
    message = (
        f"{source.function_name(function)} returns {noun(kind)}. The results of a transformed function come "
        f"out of JAX's own program, and {_ONLY_ARRAYS}"
    )
    fix = "Return only arrays, such as a number that stands for the choice, and build the rest outside."
    if is_own_class(kind):
        fix = _register(kind)
    return finding("not-a-pytree", result.place if result else crash.place, message, fix)


def _register(kind: str) -> str:
    name = kind.rpartition(".")[2]
    return f"Make `{name}` a `NamedTuple`, or a dataclass under `@jax.tree_util.register_dataclass`."


def not_an_array(crash: Crash) -> Finding | None:
    """A string, function or plain object as a traced argument."""
    to_jit = crash.says("not an array")
    kind = to_jit[1] if to_jit else crash.names("not a JAX type")
    if not kind or _is_plain_array_call(crash):
        return None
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
    elif is_own_class(kind):
        fix = _register(kind)
    elif to_jit and name.isidentifier():
        fix = f'Make it static, with `static_argnames="{name}"` in `jax.jit`.'
    elif is_function(kind):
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
        call = syntax.node_at(site := Site.raised_at(entry))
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
                    place = syntax.place_of(call, site.code.co_filename)
                    return finding("not-a-pytree", place, message, _register(kind))
    return None


def opaque_to_optax(crash: Crash) -> Finding | None:
    """The same, when it is Optax that maps over the parameters."""
    kind = crash.names("not an array argument")
    modules = (entry.tb_frame.f_globals.get("__name__", "") for entry in crash.stack)
    if not (kind and any(name.startswith("optax.") for name in modules) and is_own_class(kind)):
        return None
    message = f"Optax looks for the arrays in a pytree, and was given {noun(kind)}. {_ONLY_ARRAYS}"
    return finding("not-a-pytree", crash.place, message, _register(kind))


KIND = Kind(
    "not-a-pytree",
    chapter="jit_static_classes",
    rank=200,
    covers="an instance, string or function as a traced argument",
    explainers=(returned, not_an_array, opaque_to_tree_map, opaque_to_optax),
)
