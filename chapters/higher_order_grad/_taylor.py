"""Taylor mode, for just those programs on which it agrees with nested `grad`.

The function is traced first, and its jaxpr is replayed on power series only if every operation that depends
on x is on a list. A custom derivative rule, for one, would be ignored.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import jaxprs_in_params

from jaxbook.programs.evaluating import evaluate

from . import _series as series

Function = Callable[[jax.Array], Any]

# Nothing here chooses or drops entries. `where` and indexing do, and then the NaN derivative of an unused
# entry spoils reverse mode but not Taylor mode, or the other way about.
_TRUSTED = frozenset(
    ("add", "sub", "neg", "mul", "div", "integer_pow", "dot_general", *series.FUNCTIONS)
    + ("broadcast_in_dim", "convert_element_type", "reduce_sum", "reshape", "squeeze", "transpose")
)
# These may give NaN where `grad` does not, as `x ** 2.0` does at 0. The caller must check the result.
_TRUSTED_IF_FINITE = frozenset(("pow", "concatenate", "stack", "slice"))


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

    def __init__(self, dtype: np.dtype, allowed: frozenset[str]) -> None:
        self.dtype, self.allowed = dtype, allowed
        self.steps: list[_Step] = []
        self.constants: list[Any] = []

    def slot(self, value: Any) -> _Slot:
        if isinstance(value, _Slot):
            return value
        self.constants.append(value)
        return _Slot(len(self.constants) - 1, varies=False)

    def follow(self, program: Any, args: Sequence[Any]) -> list[Any]:
        """Go through a closed jaxpr. Each argument and result is a slot, or is independent of x."""
        return evaluate(program.jaxpr, [*program.consts, *args], self._apply)

    def _apply(self, equation: Any, inputs: list[Any]) -> Sequence[Any]:
        primitive, params = equation.primitive, equation.params
        if primitive.name == "jit":
            return self.follow(params["jaxpr"], inputs)
        if equation.effects or any(jaxprs_in_params(params)):
            raise _UntrustedError
        if not any(isinstance(value, _Slot) for value in inputs):
            results = primitive.bind(*inputs, **params)
            return results if primitive.multiple_results else [results]
        if primitive.name not in self.allowed or equation.outvars[0].aval.dtype != self.dtype:
            raise _UntrustedError
        self.steps.append(_Step(primitive, tuple(params.items()), tuple(map(self.slot, inputs))))
        return [_Slot(len(self.steps))]


def taylor_derivatives(
    f: Function, x: jax.Array, order: int, seeds: tuple[float, ...] = (1.0,), checked: bool = False
) -> jax.Array | None:
    """[f(x), f′(x), …] for order ≥ 1, or None where Taylor mode is not known to be right.

    There is a row for each seed, which changes only the rounding. `checked` promises a test for NaN.
    """
    if x.dtype not in (np.float32, np.float64):
        return None
    plan = _Plan(x.dtype, _TRUSTED.union(_TRUSTED_IF_FINITE if checked else ()))
    try:
        program = jax.make_jaxpr(lambda x: jnp.asarray(f(x)))(x)
        result = plan.slot(*plan.follow(program, [_Slot(0)]))
    except (_UntrustedError, jax.errors.JAXTypeError, jax.errors.JAXIndexError):  # `grad` allows `if x > 0`.
        return None
    if (program.out_avals[0].shape, program.out_avals[0].dtype) != ((), x.dtype):
        return None
    return _run(tuple(plan.steps), result, order, seeds, x, plan.constants)


@partial(jax.jit, static_argnums=(0, 1, 2, 3))
def _run(
    steps: tuple[_Step, ...],
    result: _Slot,
    order: int,
    seeds: tuple[float, ...],
    x: jax.Array,
    constants: list[Any],
) -> jax.Array:
    def expand(length: Any) -> jax.Array:
        values = [jnp.zeros(order + 1, x.dtype).at[0].set(x).at[1].set(length)]
        for step in steps:
            values.append(_operate(step, [(values if s.varies else constants)[s.n] for s in step.inputs]))
        return values[result.n] if result.varies else series.constant(constants[result.n], values[0])

    # Coefficient k of f(x + h·t) is f⁽ᵏ⁾(x) hᵏ / k!. At high orders it would underflow with h = 1.
    h = 2 ** max(0, math.floor(math.log2(order / math.e)))
    lengths = np.array([h * seed for seed in seeds], x.dtype)
    scales = [[math.factorial(k) / h**k / float(each / h) ** k for k in range(order + 1)] for each in lengths]
    return jax.vmap(expand)(lengths) * np.array(scales, x.dtype)


def _operate(step: _Step, values: list[jax.Array]) -> jax.Array:
    """The series of an operation's result. Each input that varies is a series, and the others are plain."""
    name, params, varies = step.primitive.name, dict(step.params), [slot.varies for slot in step.inputs]
    plain = partial(step.primitive.bind, **params)
    if name in series.FUNCTIONS:
        return series.FUNCTIONS[name](*values)
    if name == "integer_pow":
        return series.integer_power(values[0], params["y"])
    if name in ("mul", "dot_general") and all(varies):
        return series.product(values[0], values[1], plain)
    if name in ("mul", "dot_general") or (name == "div" and not varies[1]):
        return jax.vmap(plain, [0 if each else None for each in varies])(*values)
    like = values[varies.index(True)]
    lifted = [
        value if each else series.constant(value, like) for value, each in zip(values, varies, strict=True)
    ]
    if name not in ("div", "pow"):  # The rest are linear.
        return jax.vmap(plain)(*lifted)
    a, b = jax.vmap(jnp.broadcast_arrays)(*lifted)
    if name == "div":
        return series.quotient(a, b)
    return series.exponential(a, b) if varies[1] else series.power(a, b[0])
