"""Choose between Taylor mode and nested `grad`, bound their cost, and notice when rounding has won."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._shared.arguments import is_traced
from .._shared.traced import in_float64, trace, with_nested
from ._taylor import taylor_derivatives

Function = Callable[[jax.Array], Any]

MOST_ORDER = 200
MOST_NESTED = 20
MOST_OPERATIONS = 6_000
"""From order 4, nested `grad` is refused once its programs add up to this size."""
MOST_SECONDS = 1.5
"""The same limit for a function that branches in Python, and so has no program to measure."""
_SEEDS = (1.0, 0.93, 1.07)
"""Derivatives along steps of these lengths differ only in their rounding, which shows how large it is."""


def scalar_value(f: Function, x: jax.Array) -> jax.Array:
    """f(x), which must be one number."""
    value = jnp.asarray(f(x))
    if value.ndim != 0:
        raise ValueError(f"f must return one number, got shape {value.shape}. Sum it, or pick one entry.")
    return value


def in_own_precision(f: Function, x: jax.Array, order: int) -> jax.Array:
    """The derivatives, computed in the dtype of `x`. Any that Taylor mode has lost to rounding are NaN."""
    samples = taylor_derivatives(f, x, order, _SEEDS) if order >= 4 else None  # Below, nesting is smaller.
    # At a singular point the two differ in which values are NaN, so nest there too, where that can be seen.
    if samples is None or not (is_traced(samples) or np.isfinite(samples).all()):
        return _nested(f, x, order, _SEEDS[:1])[0]
    return jnp.where(_lost(jax.lax.stop_gradient(samples), 1e-2), jnp.nan, samples[0])


def exactly_if_possible(f: Function, x: float, order: int) -> np.ndarray | None:
    """The derivatives in float64, or None if `f` is being transformed or does not run in float64."""
    with in_float64(), contextlib.ExitStack() as stack:
        point = jnp.asarray(np.float64(x))
        try:
            program, constants = trace(lambda x: scalar_value(f, x), point)
        except (jax.errors.JAXTypeError, jax.errors.JAXIndexError):  # `grad` allows `if x > 0`.
            stack.enter_context(jax.disable_jit())  # So that no 64-bit trace stays in JAX's caches.
            plain, samples = f, None
        except (TypeError, ValueError):
            return None
        else:
            if is_traced(constants):
                return None

            def plain(x: jax.Array) -> Any:
                return program(constants, x)[0]

            samples = taylor_derivatives(plain, point, order, _SEEDS, checked=True) if order >= 4 else None
        finite = np.zeros(1, bool) if samples is None else np.isfinite(samples).all(axis=0)
        if not finite.all() and finite.argmin() > 8:
            raise ValueError(f"Derivative {finite.argmin()} at {x:g} overflows, even in float64.")
        if samples is None or not finite.all():
            samples = _nested(plain, point, order, _SEEDS[:2])
        if is_traced(samples):
            return None
        if (lost := np.flatnonzero(_lost(samples, 1e-4))).size:
            raise ValueError(
                f"Derivative {lost[0]} at {x:g} is lost in rounding, even in float64: large terms cancel. "
                f"Ask for order {lost[0] - 1} or less, or write f in a form without the cancellation."
            )
        return np.array(samples[0])


def _nested(f: Function, x: jax.Array, order: int, seeds: tuple[float, ...]) -> jax.Array:
    """A row for each seed, by reverse mode. Nesting `jvp` is cheaper, but fails on `custom_vjp`."""

    def derivative(f: Any) -> Any:
        return lambda x, seed: jax.grad(lambda x: seed * f(x, seed))(x) / seed

    def replaying(program: Any) -> Any:
        return lambda *args: jax.core.eval_jaxpr(program.jaxpr, program.consts, *args)[0]

    def refusal(most: int) -> ValueError:
        return ValueError(
            f"Order {order} is too high for this function, and order {most} is the most. It needs nested "
            "grad, whose cost doubles with each order: Taylor mode does not cover it, or is not finite here."
        )

    value, lengths = scalar_value(f, x), [jnp.asarray(seed, x.dtype) for seed in seeds]
    functions = [lambda x, seed: f(x)]
    try:
        size = 0
        for done in range(order):
            if (done >= 3 and size > MOST_OPERATIONS) or done == MOST_NESTED:
                raise refusal(done)
            program = jax.make_jaxpr(derivative(functions[-1]))(x, lengths[0])
            size += sum(len(each.eqns) for each in with_nested(program))
            functions.append(replaying(program))
    except (jax.errors.JAXTypeError, jax.errors.JAXIndexError):
        del functions[1:]
    columns, seconds = [[value] * len(seeds)], 0.0
    for done in range(order):
        if len(functions) == done + 1:
            if (done >= 4 and seconds > MOST_SECONDS) or done == MOST_NESTED:
                raise refusal(done)
            functions.append(derivative(functions[-1]))
        began = time.perf_counter()
        columns.append([functions[done + 1](x, seed) for seed in lengths])
        seconds = time.perf_counter() - began
    return jnp.array(columns).T


@jax.jit
def _lost(samples: jax.Array, share: float) -> jax.Array:
    """Which derivatives have rounding errors that are large beside themselves, and beside the others too."""
    sizes, noise = jnp.abs(samples[0]), jnp.abs(samples - samples[0]).max(axis=0)
    sure = (noise <= share * sizes) & (sizes > 0)
    # A derivative that should be 0 is all noise. Judge it by the size that the sure ones' growth suggests.
    orders, logs = jnp.arange(len(sizes)), jnp.log(jnp.where(sure, sizes, 0))
    first, last = sure.argmax(), len(sure) - 1 - sure[::-1].argmax()
    growth = (logs[last] - logs[first]) / (last - first)
    suggested = jnp.minimum(logs.max(), (logs + growth * (orders[:, None] - orders)).max(axis=1))
    scale = jnp.where(sure.sum() > 1, jnp.exp(suggested), jnp.maximum(1, sizes[0]))
    return noise > share * jnp.maximum(sizes, scale)
