"""Taylor mode, for just those programs on which it agrees with nested `grad`.

`jet` ignores custom derivative rules, gives NaN for `x ** 2.0` at 0 and below, treats a cast to
integers as linear, and has no rule for many primitives. So the function is traced first, and its
jaxpr is replayed under `jet` only if every operation that depends on x is on a list.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.experimental.jet import jet
from jax.extend.core import Literal, jaxprs_in_params

Function = Callable[[jax.Array], Any]


def _tanh(u: jax.Array) -> jax.Array:
    """By the addition formula, around the present value, so that nothing overflows or cancels."""
    here = lax.stop_gradient(u)
    base, change = lax.tanh(here), lax.sinh(u - here) / lax.cosh(u - here)
    return (base + change) / (1 + base * change)


# Nothing here chooses or drops entries. `where` and indexing do, and then the NaN slope of an unused
# entry spoils reverse mode but not Taylor mode, or the other way about.
_TRUSTED = frozenset(
    ("add", "sub", "neg", "mul", "div", "square", "integer_pow", "sqrt", "rsqrt", "dot_general")
    + ("exp", "log", "logistic", "sin", "cos", "sinh", "cosh", "erf")
    + ("broadcast_in_dim", "convert_element_type", "reduce_sum", "reshape", "squeeze", "transpose")
)
# `jet` has no rule for these, or one whose value loses digits near 0. Only the slopes come from the formula.
_FORMULAS: dict[str, Function] = {
    "atan": lambda u: lax.atan2(u, jnp.ones_like(u)),
    "expm1": lambda u: lax.exp(u) - 1,
    "log1p": lambda u: lax.log(1 + u),
    "tan": lambda u: lax.sin(u) / lax.cos(u),
    "tanh": _tanh,
}


class _UntrustedError(Exception):
    """The program has an operation that is not on the lists."""


@dataclass(frozen=True)
class _Slot:
    """The nth constant, or the nth value that depends on x, of which x itself is the first."""

    n: int
    varies: bool = True


@dataclass(frozen=True)
class _Step:
    primitive: Any
    params: tuple[tuple[str, Any], ...]
    inputs: tuple[_Slot, ...]


class _Plan:
    """The part of a program that depends on x, as steps that can be hashed, and so compiled only once."""

    def __init__(self, dtype: np.dtype) -> None:
        self.dtype = dtype
        self.steps: list[_Step] = []
        self.constants: list[Any] = []

    def slot(self, value: Any) -> _Slot:
        if isinstance(value, _Slot):
            return value
        self.constants.append(value)
        return _Slot(len(self.constants) - 1, varies=False)

    def follow(self, program: Any, args: Sequence[Any]) -> list[Any]:
        """Go through a closed jaxpr. Each argument and result is a slot, or is independent of x."""
        jaxpr = program.jaxpr
        known = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*program.consts, *args], strict=True))

        def read(variables: Any) -> list[Any]:
            return [
                np.asarray(v.val, getattr(v.aval, "dtype", None)) if isinstance(v, Literal) else known[v]
                for v in variables
            ]

        for equation in jaxpr.eqns:
            known.update(zip(equation.outvars, self._apply(equation, read(equation.invars)), strict=True))
        return read(jaxpr.outvars)

    def _apply(self, equation: Any, inputs: list[Any]) -> Sequence[Any]:
        primitive, params = equation.primitive, equation.params
        if primitive.name == "jit":
            return self.follow(params["jaxpr"], inputs)
        if equation.effects or any(jaxprs_in_params(params)):
            raise _UntrustedError
        if not any(isinstance(value, _Slot) for value in inputs):
            results = primitive.bind(*inputs, **params)
            return results if primitive.multiple_results else [results]
        if primitive.name not in _TRUSTED.union(_FORMULAS) or equation.outvars[0].aval.dtype != self.dtype:
            raise _UntrustedError
        self.steps.append(_Step(primitive, tuple(params.items()), tuple(map(self.slot, inputs))))
        return [_Slot(len(self.steps))]


def taylor_derivatives(f: Function, x: jax.Array, order: int) -> jax.Array | None:
    """[f(x), f′(x), …] for order ≥ 1, or None where Taylor mode is not known to be right."""
    if x.dtype not in (np.float32, np.float64):
        return None
    plan = _Plan(x.dtype)
    try:
        program = jax.make_jaxpr(lambda x: jnp.asarray(f(x)))(x)
        result = plan.slot(*plan.follow(program, [_Slot(0)]))
    except (_UntrustedError, jax.errors.JAXTypeError, jax.errors.JAXIndexError):  # `grad` allows `if x > 0`.
        return None
    if (program.out_avals[0].shape, program.out_avals[0].dtype) != ((), x.dtype):
        return None
    return _run(tuple(plan.steps), result, order, x, plan.constants)


@partial(jax.jit, static_argnums=(0, 1, 2))
def _run(
    steps: tuple[_Step, ...], result: _Slot, order: int, x: jax.Array, constants: list[Any]
) -> jax.Array:
    def replay(x: jax.Array) -> jax.Array:
        values = [x]

        def read(slot: _Slot) -> jax.Array:
            return (values if slot.varies else constants)[slot.n]

        for step in steps:
            values.append(_operate(step, *map(read, step.inputs)))
        return read(result)

    # Coefficient k of f(x + h·t) is f⁽ᵏ⁾(x) hᵏ / k!. At high orders it would underflow with h = 1.
    h = 2 ** max(0, math.floor(math.log2(order / math.e)))
    series = [jnp.full_like(x, h)] + [jnp.zeros_like(x)] * (order - 1)
    value, coefficients = jet(replay, (x,), (series,), factorial_scaled=False)
    scales = np.array([math.factorial(k) / h**k for k in range(order + 1)], x.dtype)
    return jnp.stack([value, *coefficients]) * scales


def _operate(step: _Step, *values: jax.Array) -> jax.Array:
    exact = partial(step.primitive.bind, **dict(step.params))
    if step.primitive.name not in _FORMULAS:
        return exact(*values)
    formula = _FORMULAS[step.primitive.name](*values)
    return exact(lax.stop_gradient(*values)) + (formula - lax.stop_gradient(formula))
