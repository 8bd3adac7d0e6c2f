"""Count the steps that a jaxpr's loops take, without running it.

A `scan` states its length. A `while` does not, so this follows the scalars that are known at trace
time, such as a counter and its bound, until the loop's condition turns false.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax.extend.core import Jaxpr, JaxprEqn, Literal, jaxprs_in_params

from .evaluating import evaluate

# A loop that is still going after this many steps may never end.
_PATIENCE = 100_000

_SCALAR_RULES: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "lt", "le", "gt", "ge")},
    "eq": operator.eq,
    "ne": operator.ne,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "min": min,
    "max": max,
    "convert_element_type": lambda value: value,
    "may_go_on": lambda step: True,  # `check` adds this to a loop's condition, so that it can stop the loop.
}


class _DependsOnData(Exception):
    pass


def count_steps(jaxpr: Jaxpr) -> int | None:
    """The steps of all loops, nested ones multiplied out, or None if they depend on the data."""
    try:
        return _follow(jaxpr, [])[1]
    except _DependsOnData:
        return None


def _follow(jaxpr: Jaxpr, inputs: Sequence[Any]) -> tuple[list[Any], int]:
    """The jaxpr's outputs and its loop steps. None stands for a value that is not known."""
    total = 0

    def apply(equation: JaxprEqn, values: list[Any]) -> list[Any]:
        nonlocal total
        results, steps = _follow_equation(equation.primitive.name, equation.params, values)
        total += steps
        return results or [None] * len(equation.outvars)

    given = [None] * len(jaxpr.constvars) + (list(inputs) or [None] * len(jaxpr.invars))
    return evaluate(jaxpr, given, apply, _scalar), total


def _scalar(literal: Literal) -> Any:
    return np.asarray(literal.val).item() if np.ndim(literal.val) == 0 else None


def _follow_equation(name: str, params: dict[str, Any], values: list[Any]) -> tuple[list[Any], int]:
    if name == "while":
        return _follow_while(params, values)
    if name == "jit":
        return _follow(params["jaxpr"].jaxpr, values)
    if name == "scan":
        return [], params["length"] * max(1, _follow(params["jaxpr"].jaxpr, [])[1])
    if name in _SCALAR_RULES and None not in values:
        return [_SCALAR_RULES[name](*values)], 0
    return [], max((_follow(inner, [])[1] for inner in jaxprs_in_params(params)), default=0)


def _follow_while(params: dict[str, Any], values: list[Any]) -> tuple[list[Any], int]:
    split = params["cond_nconsts"]
    start = split + params["body_nconsts"]
    for_condition, for_body, carry = values[:split], values[split:start], values[start:]
    total = 0
    while total < _PATIENCE:
        (going,), _ = _follow(params["cond_jaxpr"].jaxpr, for_condition + carry)
        if going is None:
            break
        if not going:
            return carry, total
        carry, inner = _follow(params["body_jaxpr"].jaxpr, for_body + carry)
        total += max(1, inner)
    raise _DependsOnData
