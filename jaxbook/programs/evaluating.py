"""Go through a jaxpr one equation at a time, with a rule of your own for each."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax.extend.core import Jaxpr, JaxprEqn, Literal


def _as_numpy(literal: Literal) -> Any:
    return np.asarray(literal.val, getattr(literal.aval, "dtype", None))


def evaluate(
    jaxpr: Jaxpr,
    inputs: Sequence[Any],
    apply: Callable[[JaxprEqn, list[Any]], Sequence[Any]],
    literal: Callable[[Literal], Any] = _as_numpy,
    finished: Sequence[Sequence[Any]] = (),
) -> list[Any]:
    """The jaxpr's outputs, if `apply(equation, values)` gives each equation's. Its constants head `inputs`.

    `finished` may list, for each equation, the variables whose values can be freed after it.
    """
    known = dict(zip([*jaxpr.constvars, *jaxpr.invars], inputs, strict=True))

    def read(variables: Sequence[Any]) -> list[Any]:
        return [literal(each) if isinstance(each, Literal) else known[each] for each in variables]

    for index, equation in enumerate(jaxpr.eqns):
        known.update(zip(equation.outvars, apply(equation, read(equation.invars)), strict=True))
        for variable in finished[index] if finished else ():
            del known[variable]
    return read(jaxpr.outvars)
