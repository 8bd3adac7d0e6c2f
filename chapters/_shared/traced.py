"""Trace the caller's function on every call, so that it is never stale, but compile each program once."""

import contextlib
import functools
import sys
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np
from jax.custom_derivatives import SymbolicZero
from jax.extend.core import Literal, check_jaxpr, jaxprs_in_params

from .precision import has_64_bits

_lent: ContextVar[list[weakref.ref[np.ndarray]] | None] = ContextVar("lent", default=None)


@dataclass(frozen=True)
class Program:
    """A function of `(constants, *arrays)` that is equal to another if its operations are the same."""

    key: Hashable
    jaxpr: Any = field(compare=False)

    def __call__(self, constants: list[Any], *arrays: Any) -> list[Any]:
        return jax.core.eval_jaxpr(self.jaxpr.jaxpr, self.jaxpr.consts, *constants, *arrays)

    def equations(self) -> Iterator[Any]:
        """Every equation, those inside loops and calls too."""
        return (eqn for each in with_nested(self.jaxpr) for eqn in each.eqns)


@functools.lru_cache(maxsize=32)
def compiled(fn: Callable[..., Any], *static: Hashable) -> Any:
    """`fn` under `jit`, with its first arguments fixed. Only the latest programs are kept."""
    return jax.jit(functools.partial(fn, *static))


def trace(fn: Callable[..., Any], *arrays: Any) -> tuple[Program, list[Any]]:
    """`fn` as it behaves now, and the arrays that it closes over, which may be tracers."""
    traced = _trace_at_this_precision(fn, arrays)
    if (lent := _lent.get()) is not None:
        lent.extend(weakref.ref(a) for a in _numpy_constants(traced) if a.itemsize >= 8 and _is_shared(a))
        if any(_depends_on_precision(eqn) for each in with_nested(traced) for eqn in each.eqns):
            raise TypeError("The function would not be the same function in float64.")
    constants = [np.array(each) if isinstance(each, np.ndarray) else each for each in traced.consts]
    opened = jax.make_jaxpr(functools.partial(jax.core.eval_jaxpr, traced.jaxpr))(constants, *arrays)
    program = Program(_structure(opened), opened)
    if any(eqn.primitive.name == "call_hi_primitive" for eqn in program.equations()):
        # Such an operation, as `custom_root` is in JAX 0.12, holds new closures each time.
        shapes = (jax.ShapeDtypeStruct(a.shape, a.dtype, weak_type=a.weak_type) for a in opened.in_avals)
        code = jax.jit(functools.partial(program, []), keep_unused=True).lower(*shapes).as_text()
        program = program if "callback" in code else Program(code, opened)
    return program, constants


def _depends_on_precision(eqn: Any) -> bool:
    """A key gives other numbers in 64 bits, and a callback that declares float32 may not return it there."""
    if eqn.primitive.name in ("pure_callback", "io_callback"):
        return any(each.aval.dtype == np.float32 for each in eqn.outvars)
    return eqn.primitive.name.startswith("random_")


# While any trace holds a NumPy array, JAX reuses that array at that trace's precision, in all others too.
# So an array must not reach a 64-bit trace through a 32-bit one, nor stay in a 64-bit trace afterwards.


@contextlib.contextmanager
def in_float64() -> Iterator[None]:
    """Turn on 64 bits for a block that calls `trace`, and leave nothing behind that would spoil 32."""
    if has_64_bits():
        yield
        return
    lent: list[weakref.ref[np.ndarray]] = []
    token = _lent.set(lent)
    try:
        with jax.enable_x64():
            yield
    finally:
        _lent.reset(token)
        if any(each() is not None for each in lent):
            _forget()


def staying_in_float64(fn: Callable[..., Any]) -> Callable[..., Any]:
    """`fn`, made to keep 64 bits under a `vmap` or `grad` that rewrites it later, outside `in_float64`."""

    @jax.custom_batching.custom_vmap
    def batchable(*args: Any) -> Any:
        with jax.enable_x64():
            return fn(*args)

    @batchable.def_vmap
    def batched(_: int, is_mapped: Any, *args: Any) -> Any:
        axes = tuple(jax.tree.map(lambda mapped: 0 if mapped else None, is_mapped))
        with jax.enable_x64():
            results = staying_in_float64(jax.vmap(fn, axes))(*args)
        return results, jax.tree.map(lambda _: True, results)

    def differentiated(primals: Any, tangents: Any) -> Any:
        with jax.enable_x64():
            return sparse_jvp(lambda args: fn(*args), primals, tangents)

    wrapped: Any = jax.custom_jvp(lambda *args: batchable(*args))
    wrapped.defjvp(differentiated, symbolic_zeros=True)
    return wrapped


def sparse_jvp(fn: Callable[[Any], Any], primal: Any, tangent: Any) -> Any:
    """`jax.jvp` in just the leaves whose tangent is not a symbolic zero. 0 × ∞ in the rest would be NaN."""
    leaves, structure = jax.tree.flatten(primal)
    moving = {
        i: each for i, each in enumerate(jax.tree.leaves(tangent)) if not isinstance(each, SymbolicZero)
    }

    def of_moving(changed: dict[int, Any]) -> Any:
        return fn(jax.tree.unflatten(structure, [changed.get(i, leaf) for i, leaf in enumerate(leaves)]))

    return jax.jvp(of_moving, ({i: leaves[i] for i in moving},), (moving,))


def _forget() -> None:
    compiled.cache_clear()
    jax.clear_caches()


def _trace_at_this_precision(fn: Callable[..., Any], arrays: tuple[Any, ...]) -> Any:
    def afresh() -> Any:
        return jax.make_jaxpr(lambda *arrays: fn(*arrays))(*arrays)

    for attempt in range(2):
        traced = afresh()
        suspects = [weakref.ref(array) for array in _numpy_constants(traced) if _may_be_stale(array)]
        if _types_agree(traced):
            if not suspects:
                return traced
            del traced
            if all(each() is None for each in suspects):
                return afresh()
        traced = None
        if not attempt:
            _forget()
    raise TypeError("The function uses a NumPy array that a live trace holds at another precision.")


def _may_be_stale(array: np.ndarray) -> bool:
    if not has_64_bits():
        return array.dtype in (np.float64, np.int64) and _is_shared(array)
    return array.dtype == np.float32 and array.ndim > 0 and not _is_shared(array)


def _is_shared(array: np.ndarray) -> bool:
    """Whether JAX's constant is a view of the caller's array, and not a copy of its own."""
    return array.base is not None and sys.getrefcount(array.base) > 2


def _types_agree(traced: Any) -> bool:
    try:
        check_jaxpr(traced.jaxpr)
    except TypeError:
        return False
    return True


def _programs_in(params: dict[str, Any]) -> list[Any]:
    values = (item for value in params.values() for item in (value if isinstance(value, tuple) else [value]))
    return [value for value in values if any(jaxprs_in_params({"": value}))]


def with_nested(program: Any) -> Iterator[Any]:
    """A jaxpr, and every one inside it."""
    yield program
    for eqn in program.eqns:
        for inner in _programs_in(getattr(eqn.params.get("_prim"), "params", eqn.params)):
            yield from with_nested(inner)


def _numpy_constants(program: Any) -> Iterator[np.ndarray]:
    for each in with_nested(program):
        literals = [v.val for eqn in each.eqns for v in eqn.invars if isinstance(v, Literal)]
        yield from (v for v in [*getattr(each, "consts", ()), *literals] if isinstance(v, np.ndarray))


def _structure(value: Any) -> Hashable:
    """Something that is equal for two parameters of an equation only if they do the same."""
    if isinstance(value, tuple | list):
        return tuple(map(_structure, value))
    if isinstance(value, np.ndarray | float):
        return np.shape(value), np.result_type(value), np.asarray(value).tobytes()
    if isinstance(value, jax.Array):
        return id(value)  # It cannot change, and the program keeps it alive.
    if not _programs_in({"": value}):
        return value if isinstance(value, Hashable) else object()
    jaxpr, numbers = getattr(value, "jaxpr", value), dict[Any, int]()

    def name(variables: Any) -> Hashable:
        return tuple(
            (v.aval, (_structure(v.val),) if isinstance(v, Literal) else numbers.setdefault(v, len(numbers)))
            for v in variables
        )

    def settings(eqn: Any) -> Hashable:
        # A custom rule is a new closure each time. The rules that are used have been traced into the program.
        is_custom = eqn.primitive.name in ("custom_jvp_call", "custom_vjp_call")
        return _structure(_programs_in(eqn.params) if is_custom else list(eqn.params.items()))

    inputs = name([*jaxpr.constvars, *jaxpr.invars])
    body = tuple((eqn.primitive, name(eqn.invars), name(eqn.outvars), settings(eqn)) for eqn in jaxpr.eqns)
    return inputs, body, name(jaxpr.outvars), _structure(list(getattr(value, "consts", ())))
