"""`grad` of a function that does not return one number."""

import ast
import math
from typing import Any

import jax
import numpy as np

from .. import syntax
from ..errors import source
from ..errors.crash import Crash
from ..errors.gradients import DERIVATIVES, differentiated, differentiated_arguments
from ..errors.source import Written
from ..kind import Kind
from ..report import Finding, finding
from ..syntax import quote, text
from ..variables import MISSING, value_of

_MIXING = ("dot", "matmul", "einsum")
_ONE_NUMBER = "`grad` gives the slope of one number, so the function must return a scalar."


def vector_output(crash: Crash) -> Finding | None:
    """`grad` of a function that returns an array."""
    match = crash.says("non-scalar")
    if not match or not match[1]:
        return None
    shape, (grad, function) = ast.literal_eval(match[1]), differentiated(crash)
    name, at_grad = source.function_name(function), grad.place if grad else crash.place
    inner = syntax.argument(grad.node, 0, "fun") if grad else None
    outputs = [getattr(result, "shape", None) for _, result in crash.traced[-1:]]
    if crash.name_of(syntax.origin(inner)) in (*DERIVATIVES, "vmap") and outputs != [shape]:
        message = f"{quote(inner, 'The inner function')} returns an array of shape {shape}. {_ONE_NUMBER}"
        fix = f"For all the second derivatives, use `jax.hessian({text(syntax.argument(inner, 0), 'f')})`."
        if crash.name_of(syntax.origin(inner)) == "vmap":
            fix = (
                "Put `grad` inside: `jax.vmap(jax.grad(f))` gives a gradient for each example. Or sum the "
                "results."
            )
        return finding("grad-non-scalar", at_grad, message, fix)
    results = syntax.results(function.node) if function else []
    if not function or not results or _is_elementwise(function, shape, crash):
        f = text(inner, "f")
        message = f"{name} returned an array of shape {shape}. {_ONE_NUMBER}"
        fix = (
            f"For the slope at each point, use `jax.vmap(jax.grad({f}))`. For every output against every "
            f"input, use `jax.jacobian({f})`. If it is a loss, sum it."
        )
        return finding("grad-non-scalar", at_grad, message, fix)
    function = _delegate(function)
    name, results = source.function_name(function), syntax.results(function.node)
    result = results[-1].elts[0] if isinstance(results[-1], ast.Tuple) else results[-1]
    message = f"{name} returns {quote(result, 'an array')}, of shape {shape}. {_ONE_NUMBER}"
    fix = (
        f"Reduce it to one number, as in `jnp.mean({text(result)})`. For a derivative of each entry, use "
        "`jax.jacobian`."
    )
    if math.prod(shape) == 1:
        message += " An array with one entry is not a scalar, whose shape is ()."
        fix = f"Drop the spare axes: `jnp.squeeze({text(result)})`."
    return finding("grad-non-scalar", syntax.place_of(result, function.file), message, fix)


def _delegate(function: Written) -> Written:
    """The function that does the work, if this one is only `lambda w: loss(w, x)`."""
    body = function.node.body
    helper = syntax.origin(body.func) if isinstance(body, ast.Call) else None
    delegates = isinstance(helper, ast.FunctionDef) and syntax.results(helper)
    return Written(helper, function.file) if delegates else function


def _is_elementwise(function: Written, shape: tuple[int, ...], crash: Crash) -> bool:
    """Whether the function, like one written for scalars, has an output for each entry of its one array."""
    given, frame = dict(source.passed(crash)), crash.frame
    for tracing, _ in crash.traced:
        if syntax.definition(tracing.entry.f_code) is function.node:
            given, frame = dict(tracing.arguments), tracing.entry
    nodes = [*ast.walk(function.node), *ast.walk(_delegate(function).node)]
    if math.prod(shape) == 1 or any(
        isinstance(each, ast.MatMult) or syntax.last_name(each) in _MIXING for each in nodes
    ):
        return False
    own = syntax.own_nodes(function.node)
    bound = {*source.parameters(function), *map(syntax.stored_name, own)}
    free = (each for each in own if isinstance(each, ast.Name) and each.id not in bound)
    outside = [value_of(each, frame) for each in free] if frame else []
    varied = [given.pop(name, MISSING) for name, _ in differentiated_arguments(crash)]
    varied = varied or [given.pop(name) for name in list(given)[:1]]
    if _shapes([*given.values(), *outside]):
        return False
    is_computed_in_call = len(varied) == 1 and varied[0] is MISSING
    return _shapes(varied) == [shape] or is_computed_in_call


def _shapes(values: list[Any]) -> list[tuple[int, ...]]:
    return [
        leaf.shape
        for leaf in jax.tree.leaves(values)
        if isinstance(leaf, jax.Array | np.ndarray) and leaf.ndim
    ]


def several_outputs(crash: Crash) -> Finding | None:
    """`grad` of a function that returns a tuple, a dict or nothing."""
    if not crash.says("non-scalar"):
        return None
    grad, function = differentiated(crash)
    name, place = source.function_name(function), grad.place if grad else crash.place
    result = source.returned_by(function)
    if crash.says("no output"):
        message = f"{name} returns None. {_ONE_NUMBER}"
        place = syntax.place_of(function.node.body[-1], function.file) if function and not result else place
        return finding("grad-non-scalar", place, message, "End the function with `return` and the loss.")
    returned = result.node if result else None
    message = f"{name} returns {quote(returned, 'its result')}, which is several values. {_ONE_NUMBER}"
    call = grad.node if grad and isinstance(grad.node, ast.Call) else None
    example = source.with_keyword(call, "has_aux", "True") if call else "has_aux=True"
    fix = f"Return a pair, `(loss, extras)`, and say that the second is only passed along: `{example}`."
    made = syntax.origin(returned)
    is_loop = syntax.last_name(made) in ("scan", "while_loop", "fori_loop")
    if result and (is_loop or isinstance(made, ast.Dict | ast.List)):
        place = result.place
        fix = (
            "Return only the number to differentiate, picked out with an index. To keep the rest, use "
            "`has_aux=True`."
        )
    return finding("grad-non-scalar", place, message, fix)


def missing_extras(crash: Crash) -> Finding | None:
    """`has_aux=True` for a function that does not return a pair."""
    if not crash.says("missing aux"):
        return None
    grad, function = differentiated(crash)
    message = (
        f"`has_aux=True` promises a pair, the number to differentiate and then everything else. "
        f"But {source.function_name(function)} does not return a pair."
    )
    fix = "Return `(loss, extras)`, with several extras in a tuple of their own, or leave out `has_aux`."
    result = source.returned_by(function)
    culprit = result if result and isinstance(result.node, ast.Tuple) else grad
    return finding("grad-non-scalar", culprit.place if culprit else crash.place, message, fix)


KIND = Kind(
    "grad-non-scalar",
    chapter="higher_order_grad",
    rank=120,
    covers="`grad` of a vector, or of a tuple without `has_aux`",
    explainers=(vector_output, several_outputs, missing_extras),
)
