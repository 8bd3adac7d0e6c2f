"""Explain an exception: which mistake raised it, on which line the fix goes, and why."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .errors.crash import Crash
from .kinds import KINDS
from .kinds.other import unexplained
from .report import Finding
from .sites import Place, UserCode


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
    user_code: UserCode | None = None,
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
        error, user_code or UserCode(fn), fn, args, kwargs or {}, traced, fallback or Place("<unknown>", 0)
    )
    for explainer in (each for kind in KINDS.values() for each in kind.explainers):
        with suppress(Exception):  # A fault in here must not hide the user's own error.
            if found := explainer(crash):
                return found
    return unexplained(crash)
