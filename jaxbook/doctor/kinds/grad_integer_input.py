"""A derivative with respect to integers."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..errors import source
from ..errors.crash import Crash
from ..errors.gradients import DERIVATIVES, differentiated_arguments
from ..kind import Kind
from ..report import Finding, finding
from ..values import array_type, paths_in


def integer_input(crash: Crash) -> Finding | None:
    """A derivative with respect to integers."""
    dtype = crash.names("integer input")
    if not dtype:
        return None
    given, chosen = source.passed(crash), differentiated_arguments(crash)
    path, value = next(((path, value) for path, value in paths_in(chosen) if _is_integer(value)), ("", None))
    path = path or (chosen[0][0] if len(chosen) == 1 else "")
    what = f"is {array_type(value)}" if hasattr(value, "dtype") else f"holds {dtype} values"
    what = "is a Python int" if type(value) is int else what
    message = (
        f"The derivative is taken with respect to {f'`{path}`' if path else 'an argument'}, which {what}. A "
        "derivative measures the effect of a tiny change, and a whole number cannot change by a tiny amount."
    )
    fix = (
        f"Pass floats: `{value}.0`, not `{value}`."
        if type(value) is int
        else f"Pass floats, as in `jnp.asarray({path or 'x'}, float)`."
    )
    if path and path not in dict(given):
        fix = (
            f"Keep `{path}` out of the argument that you differentiate, and pass it separately. If it is a "
            "parameter, make it a float."
        )
    elif len(given) > 1:
        fix += " If you meant another argument, choose it with `argnums`, which counts from 0."
    return finding("grad-integer-input", source.call_or_application(crash, *DERIVATIVES), message, fix)


def _is_integer(value: Any) -> bool:
    is_array = isinstance(value, jax.Array | np.ndarray | np.generic)
    return isinstance(value, int) or (is_array and not jnp.issubdtype(value.dtype, jnp.inexact))


KIND = Kind(
    "grad-integer-input",
    chapter="higher_order_grad",
    rank=130,
    covers="`grad` with respect to integers",
    explainers=(integer_input,),
)
