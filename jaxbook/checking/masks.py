"""Find a product with a mask, in which the compiler may turn 0 × NaN into 0."""

from typing import Any

import numpy as np
from jax.extend.core import Jaxpr, JaxprEqn, Literal, jaxprs_in_params


def may_multiply_by_mask(jaxpr: Jaxpr) -> bool:
    """Whether a program makes numbers of a mask, and does more than count or branch with them.

    An identity matrix is left out, since `jacfwd` and many solvers make one in this way.
    """
    positions: set[Any] = set()
    diagonals: set[Any] = set()
    numbers: set[Any] = set()
    for each in jaxpr.eqns:
        name, given = each.primitive.name, _variables(each.invars)
        if name in ("iota", "add", "eq") and given <= positions:
            (diagonals if name == "eq" else positions).update(each.outvars)
        if name == "convert_element_type":
            masks = {var for var in given - diagonals if var.aval.dtype == np.bool_}
            if (masks or given & numbers) and each.params["new_dtype"] != np.bool_:
                numbers.update(each.outvars)
        elif numbers & _possible_factors(each):
            return True
        if any(map(may_multiply_by_mask, jaxprs_in_params(each.params))):
            return True
    return bool(numbers & _variables(jaxpr.outvars))


def _possible_factors(operation: JaxprEqn) -> set[Any]:
    name, given = operation.primitive.name, _variables(operation.invars)
    if name == "reduce_sum" or (name == "add" and len(given) == 2):
        return set()
    return _variables(operation.invars[1:]) if name == "cond" else given


def _variables(atoms: Any) -> set[Any]:
    return {atom for atom in atoms if not isinstance(atom, Literal)}
