"""Python or NumPy asked a tracer for its value."""

import ast
from typing import Any

import jax
import numpy as np

from .. import syntax
from ..errors.crash import Crash
from ..errors.tracers import STAND_IN, wants_value
from ..errors.trying import runs
from ..kind import Kind
from ..report import Finding, finding
from ..syntax import quote, text
from ..values import is_tracer, module_of

_MATH_NAMES = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2", "pow": "power"}


def lookup(crash: Crash) -> Finding | None:
    """A NumPy array, list or dict that is indexed by a tracer, or given one to hold."""
    node = crash.target
    if not (isinstance(node, ast.Subscript) and wants_value(crash)):
        return None
    holder, index = text(node.value, "table"), text(node.slice, "i").strip("()")
    value = crash.value(node.value)
    is_python = isinstance(value, list | tuple | dict | str)
    sort = f"a Python {type(value).__name__}" if is_python else "a NumPy array"
    if isinstance(node.ctx, ast.Store) and not isinstance(value, dict):
        message = (
            f"`{holder}` is {sort}, and writing to it takes actual numbers. {crash.transformation()}, what "
            f"this line gives it is {STAND_IN}."
        )
        fix = f"Make `{holder}` with `jnp`, and update it with `{holder} = {holder}.at[{index}].set(…)`."
        return finding("numpy-on-tracer", crash.place, message, fix)
    if not (is_python or isinstance(value, np.ndarray)):
        sort = "not a JAX array"
    message = (
        f"`{holder}` is {sort}, so its index must be an actual number. {crash.transformation()}, `{index}` "
        f"is {STAND_IN}, and only a JAX array can be indexed by one."
    )
    code = f"jnp.asarray({holder})[{index}]"
    fix = f"Keep the values in one JAX array, and index that. No shape may depend on `{index}`."
    if runs(crash, code):
        fix = f"Make it a JAX array first: `{code}`."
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
    call = crash.call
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
    elif "random" in module_of(crash.callee):
        fix = "Pass a key, and draw the numbers with `jax.random`."
    elif call and (twin := _twin(_MATH_NAMES.get(name, name), crash.callee)):
        keywords = [ast.unparse(each) for each in call.keywords]
        fix = _use_twin(crash, twin, ", ".join([given, *keywords]))
    message = (
        f"{who} works on actual numbers, outside JAX's view. {crash.transformation()}, "
        f"{quote(culprit, 'what it was given')} is {STAND_IN}, and only JAX's own functions can work with "
        "one."
    )
    return finding("numpy-on-tracer", crash.place, message, fix)


def _use_twin(crash: Crash, twin: str, arguments: str) -> str:
    if runs(crash, f"{twin}({arguments})"):
        return f"Use JAX's version, which can be traced: `{twin}({arguments})`."
    for size in ("length", "size", "total_repeat_length"):
        if runs(crash, f"{twin}({arguments}, {size}=1)"):
            return (
                f"Use JAX's version, `{twin}`. To trace it, JAX must know the length of the result, so give "
                f"that as a Python int in `{size}=`."
            )
    return f"Use JAX's version, `{twin}`, and check in its documentation which arguments may be traced."


def _twin(name: str, callee: Any) -> str:
    """JAX's function of the same name."""
    homes = {"jnp": jax.numpy, "jnp.linalg": jax.numpy.linalg, "jnp.fft": jax.numpy.fft}
    homes |= {"jax.scipy.special": jax.scipy.special, "jax.scipy.linalg": jax.scipy.linalg}
    nearest_first = sorted(homes, key=lambda home: home.rpartition(".")[2] not in module_of(callee))
    return next((f"{home}.{name}" for home in nearest_first if name in vars(homes[home])), "")


KIND = Kind(
    "numpy-on-tracer",
    chapter="jit_tracing",
    rank=220,
    covers="NumPy, `math` or `float()` on a traced value, or a NumPy array or list indexed by one",
    explainers=(formatting, lookup, conversion),
)
