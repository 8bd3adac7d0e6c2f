"""Count the steps that a jaxpr's loops take, without running it.

A `scan` states its length. A `while` does not, so this follows the scalars that are known at trace
time, such as a counter and its bound, until the loop's condition turns false.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax.extend.core import Jaxpr, Literal, jaxprs_in_params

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
    known = dict(zip(jaxpr.invars, inputs, strict=False))

    def read(variable: Any) -> Any:
        if isinstance(variable, Literal):
            return np.asarray(variable.val).item() if np.ndim(variable.val) == 0 else None
        return known.get(variable)

    total = 0
    for equation in jaxpr.eqns:
        name, params = equation.primitive.name, equation.params
        values = [read(variable) for variable in equation.invars]
        results: list[Any] = []
        steps = 0
        if name == "while":
            results, steps = _follow_while(params, values)
        elif name == "jit":
            results, steps = _follow(params["jaxpr"].jaxpr, values)
        elif name == "scan":
            steps = params["length"] * max(1, _follow(params["jaxpr"].jaxpr, [])[1])
        elif name in _SCALAR_RULES and None not in values:
            results = [_SCALAR_RULES[name](*values)]
        else:
            steps = max((_follow(inner, [])[1] for inner in jaxprs_in_params(params)), default=0)
        known.update(zip(equation.outvars, results, strict=False))
        total += steps
    return [read(variable) for variable in jaxpr.outvars], total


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
