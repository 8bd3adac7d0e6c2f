"""Explain an exception: which mistake raised it, on which line the fix goes, and why."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...errors import summarise_error
from ..report import Finding, finding
from ..sites import Place, Reader
from . import (
    arguments,
    assignment,
    branches,
    carries,
    conversions,
    gradients,
    leaks,
    mapping,
    masks,
    overflow,
    removed,
    shapes,
    sparse,
)
from .crash import Crash

__all__ = ["explain", "explain_error"]

# The first match wins. A family that knows a narrower cause of an error stands before the general one.
_FAMILIES = (
    removed,
    sparse,
    assignment,
    leaks,
    overflow,
    carries,
    branches,
    mapping,
    gradients,
    masks,
    shapes,
    arguments,
    conversions,
)


def explain(error: BaseException) -> Finding | None:
    """The JAX mistake behind an exception that you have caught, or None if it is not one.

    >>> import jax.numpy as jnp
    >>> try:
    ...     jnp.zeros(3)[0] = 1
    ... except TypeError as error:
    ...     print(explain(error).kind)
    item-assignment
    >>> print(explain(KeyError("price")))
    None
    """
    if not isinstance(error, BaseException):
        raise TypeError(f"explain needs an exception, but got a value of type {type(error).__name__}.")
    found = explain_error(error)
    return None if found.kind == "other" else found


def explain_error(
    error: BaseException,
    *,
    reader: Reader | None = None,
    fn: Any = None,
    args: Sequence[Any] = (),
    kwargs: dict[str, Any] | None = None,
    traced: Sequence[tuple[Any, Any]] = (),
    fallback: Place | None = None,
) -> Finding:
    """A finding for any exception. It is of the kind "other" if no explainer knows it.

    `fn(*args, **kwargs)` is the call that raised, and `traced` holds the last few tracings that
    finished, each with its result. Both sharpen the answer, and neither is needed.
    """
    crash = Crash(
        error, reader or Reader(fn), fn, args, kwargs or {}, traced, fallback or Place("<unknown>", 0)
    )
    for family in _FAMILIES:
        for explainer in family.EXPLAINERS:
            with suppress(Exception):  # A fault in here must not hide the reader's own error.
                if found := explainer(crash):
                    return found
    message = summarise_error(error, 3) if crash.text else type(error).__name__
    fix = "This is not one of the usual JAX mistakes. Check the values and shapes that this line uses."
    return finding("other", crash.place, message, fix)
