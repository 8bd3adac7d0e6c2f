"""Python or NumPy asked a tracer for its value."""

import ast
from typing import Any

import jax
import numpy as np

from .. import syntax
from ..report import Finding, finding
from ..syntax import quote, text
from ..values import is_tracer
from .crash import Crash
from .source import code

STAND_IN = "a tracer, a stand-in with a shape and a dtype but no value"
_MATH_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2", "pow": "power"}
_COMPARING = ("min", "max", "any", "all", "sorted")
_BY_OPERATOR = {ast.And: " & ", ast.Or: " | "}


def branch(crash: Crash) -> Finding | None:
    """`if`, `while`, `and`, `or`, `not`, `min` and their like."""
    node = getattr(crash.node, "test", crash.node)
    ambiguous = crash.says("ambiguous truth") and crash.tracers(node)
    if not (crash.wraps(jax.errors.TracerBoolConversionError) or ambiguous):
        return None
    word, test, fix = _advice_on_branch(_asker(crash.node), crash)
    message = (
        f"{crash.transformation()}, {quote(test, 'the condition')} is {STAND_IN}. {word} needs True or False "
        "now, but JAX runs your Python once for all the values that may come, so there is no answer to give."
    )
    return finding("traced-branch", crash.place, message, fix)


def _asker(node: Any) -> Any:
    """The whole construct that wanted True or False. Python may report only a part of its condition."""
    while isinstance(outer := syntax.parent(node), ast.BoolOp) or isinstance(
        getattr(outer, "op", None), ast.Not
    ):
        if _compares(node):
            break
        node = outer
    return outer if getattr(outer, "test", None) is node and node and not _compares(node) else node


def _compares(node: Any) -> bool:
    """Whether a node calls one of Python's functions that test their arguments."""
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in _COMPARING


def _elementwise(test: Any) -> str:
    """A condition, written with the operators that work on arrays."""
    if isinstance(test, ast.BoolOp):
        return _BY_OPERATOR[type(test.op)].join(f"({_elementwise(each)})" for each in test.values)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return f"jnp.logical_not({_elementwise(test.operand)})"
    if isinstance(test, ast.Compare) and len(test.ops) > 1:
        steps = zip([test.left, *test.comparators], test.ops, test.comparators, strict=False)
        return " & ".join(f"({code(ast.Compare(left, [op], [right]))})" for left, op, right in steps)
    return code(test)


def _advice_on_branch(node: Any, crash: Crash) -> tuple[str, Any, str]:
    if isinstance(node, ast.While):
        loop = "Write the loop as `jax.lax.while_loop(keep_going, step, start)`"
        return "`while`", node.test, f"{loop}, where `keep_going` returns `{_elementwise(node.test)}`."
    if isinstance(node, ast.Assert):
        return "`assert`", node.test, "Check the values outside the transformed function, or use `checkify`."
    if isinstance(node, ast.If | ast.IfExp):
        sides = (
            f"{text(node.body)}, {text(node.orelse)}" if isinstance(node, ast.IfExp) else "if_true, if_false"
        )
        fix = (
            f"Compute both sides and choose with `jnp.where({_elementwise(node.test)}, {sides})`, or use "
            "`jax.lax.cond`."
        )
        if isinstance(node.test, ast.Name) and crash.transformation() == "Under `jit`":
            fix += f" If `{node.test.id}` is a setting, make it a static argument."
        return "`if`", node.test, fix
    if isinstance(node, ast.BoolOp):
        word = "`and`" if isinstance(node.op, ast.And) else "`or`"
        test = next(filter(crash.tracers, node.values), None)
        return word, test, f"Use the operator that works on arrays: `{_elementwise(node)}`."
    if isinstance(node, ast.UnaryOp):
        return "`not`", node.operand, f"Write `{_elementwise(node)}`."
    if isinstance(node, ast.Compare) and len(node.ops) > 1:
        return "The hidden `and` of a chained comparison", node, f"Write `{_elementwise(node)}`."
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
        return (
            "`in`",
            node.left,
            f"Write `jnp.isin({text(node.left)}, jnp.array({text(node.comparators[0])}))`.",
        )
    if name := crash.calls(*_COMPARING):
        given = getattr(node, "args", [])
        twin = {"sorted": "sort"}.get(name, f"{name}imum" if len(given) == 2 else name)
        test = next(iter(crash.tracers(node)), None)
        return f"Python's `{name}`", test, f"Use JAX's version: `jnp.{twin}({', '.join(map(text, given))})`."
    if isinstance(syntax.parent(node), ast.comprehension) or isinstance(
        node, ast.ListComp | ast.GeneratorExp
    ):
        return "A comprehension's `if`", None, "Work on the whole array, and choose with `jnp.where`."
    return "Python", None, "Choose between values with `jnp.where`, and combine conditions with `&` and `|`."


def lookup(crash: Crash) -> Finding | None:
    """A NumPy array, list or dict that is indexed by a tracer, or given one to hold."""
    node = crash.node.target if isinstance(crash.node, ast.AugAssign) else crash.node
    if not (isinstance(node, ast.Subscript) and wants_value(crash)):
        return None
    holder, index = text(node.value, "table"), text(node.slice, "i").strip("()")
    value = crash.value(node.value)
    sort = (
        f"a Python {type(value).__name__}"
        if isinstance(value, list | tuple | dict | str)
        else "a NumPy array"
    )
    if isinstance(node.ctx, ast.Store) and not isinstance(value, dict):
        message = (
            f"`{holder}` is {sort}, and writing to it takes actual numbers. {crash.transformation()}, what "
            f"this line gives it is {STAND_IN}."
        )
        fix = f"Make `{holder}` with `jnp`, and update it with `{holder} = {holder}.at[{index}].set(…)`."
        return finding("numpy-on-tracer", crash.place, message, fix)
    if not isinstance(value, np.ndarray | list | tuple | dict | str):
        sort = "not a JAX array"
    message = (
        f"`{holder}` is {sort}, so its index must be an actual number. {crash.transformation()}, `{index}` "
        f"is {STAND_IN}, and only a JAX array can be indexed by one."
    )
    fix = f"Make it a JAX array first: `jnp.asarray({holder})[{index}]`."
    if isinstance(value, dict):
        fix = f"Keep the values in a JAX array and index that, or make `{index}` a static argument."
    elif isinstance(value, list | tuple) and any(map(callable, value)):
        fix = f"Choose the function with `jax.lax.switch({index}, {holder}, …)`."
    return finding("numpy-on-tracer", crash.place, message, fix)


def formatting(crash: Crash) -> Finding | None:
    """A tracer in an f-string or a `%` format."""
    node = crash.node
    percent = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and wants_value(crash)
    if not (crash.says("formatted tracer") or percent):
        return None
    named = (ast.Name(each.name) for each in crash.on_line if is_tracer(each.value))
    shown = next(named, None)  # Python 3.11 gives no positions inside an f-string.
    message = (
        f"Formatting a number takes its digits. While JAX traces this function, {quote(shown, 'the value')} "
        f"is {STAND_IN}."
    )
    fix = (
        f'Print it when the program runs, with `jax.debug.print("{{}}", {text(shown, "x")})`, or return it '
        "and format it outside."
    )
    return finding("numpy-on-tracer", crash.place, message, fix)


def conversion(crash: Crash) -> Finding | None:
    """NumPy, SciPy, `math`, `float`, `int` or `.item()` on a tracer."""
    if not wants_value(crash):
        return None
    call = crash.node if isinstance(crash.node, ast.Call) else None
    name, given = crash.name_of(call), ", ".join(map(text, call.args)) if call else "x"
    culprit = next(filter(crash.tracers, call.args), syntax.argument(call, 0)) if call else None
    who = quote(call.func, "This function") if call else "This line"
    fix = "Use the `jnp` function that does the same, or do this outside the transformed function."
    if call and name in ("item", "tolist"):
        who, culprit = f"`.{name}()`", getattr(call.func, "value", None)
        fix = (
            f"Keep {quote(culprit, 'the value')} as an array, and call {who} outside the transformed "
            "function."
        )
    elif name in ("float", "int", "complex"):
        fix = (
            f"Keep it as an array: `jnp.asarray({given}, {name})` changes only the dtype. If you need a "
            "Python number, return the array and convert it outside."
        )
    elif "random" in (getattr(crash.callee, "__module__", None) or ""):
        fix = "Pass a key, and draw the numbers with `jax.random`."
    elif call and (twin := _twin(_MATH_NAMES.get(name, name), crash.callee)):
        keywords = [code(each) for each in call.keywords]
        fix = f"Use JAX's version, which can be traced: `{twin}({', '.join([given, *keywords])})`."
    message = (
        f"{who} works on actual numbers, outside JAX's view. {crash.transformation()}, "
        f"{quote(culprit, 'what it was given')} is {STAND_IN}, and only JAX's own functions can work with "
        "one."
    )
    return finding("numpy-on-tracer", crash.place, message, fix)


def _twin(name: str, callee: Any) -> str:
    """JAX's function of the same name."""
    homes = {"jnp": jax.numpy, "jnp.linalg": jax.numpy.linalg, "jnp.fft": jax.numpy.fft}
    homes |= {"jax.scipy.special": jax.scipy.special, "jax.scipy.linalg": jax.scipy.linalg}
    module = getattr(callee, "__module__", None) or ""
    nearest_first = sorted(homes, key=lambda home: home.rpartition(".")[2] not in module)
    return next((f"{home}.{name}" for home in nearest_first if name in vars(homes[home])), "")


def wants_value(crash: Crash) -> bool:
    """Whether the error is some form of "this is a tracer, and I need its value"."""
    errors = jax.errors
    kinds = (
        errors.ConcretizationTypeError,
        errors.TracerArrayConversionError,
        errors.TracerIntegerConversionError,
    )
    home = getattr(crash.callee, "__module__", None) or ""
    outside_jax = home.startswith(("numpy", "scipy", "math", "random")) and crash.says("any tracer")
    return crash.wraps(kinds) or bool(crash.says("refused tracer") or outside_jax)


EXPLAINERS = (branch, formatting, lookup, conversion)
