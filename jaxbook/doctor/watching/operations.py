"""Run JAX's programs one operation at a time, so that the detectors see every value."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax.extend.core import Jaxpr, JaxprEqn, Literal, Primitive, jaxprs_in_params

from ...programs.evaluating import evaluate
from .. import versions
from ..sites import UserCode
from . import loops
from .events import Dispatcher, Origin, Step

MOST_STEPS = 30_000
MOST_ELEMENTS = 300_000_000
LARGEST_ARRAY = 2**23
"""One by one, operations are slow and nothing is fused. Past these limits a program runs compiled, unseen."""


@dataclass(frozen=True)
class _Plan:
    jaxpr: Jaxpr
    finished: list[list[Any]]
    """The variables that can be freed after each equation."""
    largest: int
    draws: bool


class Interpreter:
    """Evaluates primitives, going inside those that hold programs while its allowance lasts."""

    def __init__(self, user_code: UserCode, dispatcher: Dispatcher, allowance: int) -> None:
        self.user_code, self.dispatcher, self.allowance = user_code, dispatcher, allowance
        self.steps = self.elements = 0
        self.skipped: dict[str, None] = {}
        """What went unwatched, as an ordered set."""
        self._plans: dict[int, _Plan] = {}
        self._origins: dict[tuple[Origin, int], Origin] = {}

    @property
    def left(self) -> int:
        """How many more operations may be watched."""
        return max(0, self.allowance - self.steps) if self.elements < MOST_ELEMENTS else 0

    def call(self, primitive: Primitive, inputs: Sequence[Any], params: dict[str, Any]) -> Any:
        """Evaluate an operation that Python asked for."""
        if any(params.get("donated_invars", ())):
            self.skipped.setdefault(
                "the use of an array after it was donated, since nothing is donated here."
            )
        self._origins.clear()
        outputs = self._evaluate(primitive, inputs, params, Origin.now(self.user_code))
        if primitive.multiple_results:  # A program may return one of its literals.
            outputs = [jnp.asarray(value) if _is_literal(value) else value for value in outputs]
        self.dispatcher.tell("delivered", outputs)
        return outputs if primitive.multiple_results else outputs[0]

    def run(self, program: Any, inputs: Sequence[Any], origin: Origin) -> list[Any]:
        """Evaluate a jaxpr."""
        jaxpr, constants = versions.opened(program)

        def apply(eqn: JaxprEqn, values: list[Any]) -> Sequence[Any]:
            inner = self._origins.get((origin, id(eqn)))
            if inner is None:
                inner = self._origins[origin, id(eqn)] = origin.child(eqn)
            return self._evaluate(eqn.primitive, values, eqn.params, inner)

        return evaluate(
            jaxpr, [*constants, *inputs], apply, lambda each: each.val, self._plan(jaxpr).finished
        )

    def step(
        self,
        name: str,
        operation: Callable[..., Sequence[Any]],
        inputs: Sequence[Any],
        origin: Origin,
        params: dict[str, Any] | None = None,
    ) -> Sequence[Any]:
        """Do one operation, and report it."""
        outputs = operation(*inputs)
        self.steps += 1
        self.elements += sum(getattr(value, "size", 1) for value in outputs)
        self.dispatcher.tell("stepped", Step(name, params or {}, inputs, outputs, origin, operation))
        return outputs

    def _evaluate(
        self, primitive: Primitive, inputs: Sequence[Any], params: dict[str, Any], origin: Origin
    ) -> Sequence[Any]:
        name = primitive.name
        whole = functools.partial(_bind, primitive, params)

        def unseen(what: str) -> Sequence[Any]:
            self.skipped.setdefault(what)
            return self.step("unseen", whole, inputs, origin)

        if not self.left:
            return unseen("the values of the later operations, since there were too many to watch.")
        program = versions.called_program(name, params)
        if program is None and name not in loops.RULES:
            return self.step(name, whole, inputs, origin, params)
        if not jax.sharding.get_abstract_mesh().empty:
            return unseen("the values inside programs that run on a mesh.")
        plans = [self._plan(jaxpr) for jaxpr in jaxprs_in_params(params)]
        if name == "jit" and plans[0].draws:
            return self.step("draw", whole, inputs, origin, params)
        if max(plan.largest for plan in plans) > LARGEST_ARRAY:
            return unseen(f"the values inside a program with an array of over {LARGEST_ARRAY:,} entries.")
        if program is None:
            return loops.RULES[name](self, inputs, params, origin)
        return self.run(program, inputs, origin)

    def _plan(self, jaxpr: Jaxpr) -> _Plan:
        if id(jaxpr) not in self._plans:
            last = {
                v: n
                for n, eqn in enumerate(jaxpr.eqns)
                for v in [*eqn.outvars, *eqn.invars]
                if not isinstance(v, Literal)
            }
            results = {v for v in jaxpr.outvars if not isinstance(v, Literal)}
            finished: list[list[Any]] = [[] for _ in jaxpr.eqns]
            for variable in last.keys() - results:
                finished[last[variable]].append(variable)
            inside = [self._plan(inner) for eqn in jaxpr.eqns for inner in jaxprs_in_params(eqn.params)]
            sizes = [math.prod(getattr(v.aval, "shape", ())) for eqn in jaxpr.eqns for v in eqn.outvars]
            largest = max([0, *sizes, *(plan.largest for plan in inside)])
            self._plans[id(jaxpr)] = _Plan(jaxpr, finished, largest, versions.is_sampler(jaxpr))
        return self._plans[id(jaxpr)]


def _is_literal(value: Any) -> bool:
    return not isinstance(value, jax.Array | jax.Ref) and getattr(value, "dtype", None) != jax.dtypes.float0


def _bind(primitive: Primitive, params: dict[str, Any], *inputs: Any) -> Sequence[Any]:
    if "donated_invars" in params:
        params = versions.without_donation(params)
    elif not isinstance(params.get("subfuns"), tuple):
        params = primitive.get_bind_params(params)
    outputs = primitive.bind(*inputs, **params)
    return outputs if primitive.multiple_results else [outputs]
