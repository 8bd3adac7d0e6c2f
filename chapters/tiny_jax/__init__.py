"""A tiny JAX in NumPy: tracing, forward and reverse differentiation and batching, in any combination.

A function to be transformed takes arrays of real numbers, by position, and returns one. It may use `+`, `-`,
`*`, `/`, `<`, `>`, `**` with a fixed exponent, `.sum(axis)`, `.reshape(shape)`, and this module's `sin`,
`cos`, `exp` and `log`. Results are NumPy float64. Nothing here uses JAX, or accepts its tracers.
"""

import functools
import itertools
import numbers
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

__all__ = ["cos", "exp", "grad", "jit", "jvp", "log", "sin", "trace", "vjp", "vmap"]

_Shape = tuple[int, ...]
_Function = Callable[..., Any]

# Primitives and tracers


@dataclass(frozen=True)
class _Primitive:
    name: str
    compute: _Function

    def __call__(self, *args: Any, **params: Any) -> Any:
        args = tuple(map(_as_value, args))
        tracers = [arg for arg in args if isinstance(arg, _Tracer)]
        if not tracers:
            return self.compute(*args, **params)
        # With broadcasting as a step of its own, no other rule has to allow for it.
        shape = np.broadcast_shapes(*(arg.shape for arg in args))
        args = tuple(_stretch(arg, shape) if isinstance(arg, _Tracer) else arg for arg in args)
        return max(tracers, key=lambda tracer: tracer.level).handle(self, args, params)


_add, _mul = _Primitive("add", np.add), _Primitive("mul", np.multiply)
_sin, _cos = _Primitive("sin", np.sin), _Primitive("cos", np.cos)
_exp, _log = _Primitive("exp", np.exp), _Primitive("log", np.log)
_greater = _Primitive("greater", np.greater)
_power = _Primitive("power", lambda x, n: np.power(x, n))
_reduce_sum = _Primitive("reduce_sum", lambda x, axes: np.sum(x, axes))
_reshape = _Primitive("reshape", lambda x, shape: np.reshape(x, shape))
_broadcast = _Primitive("broadcast", lambda x, shape: np.broadcast_to(x, shape))


class _Tracer:
    level: int
    shape: _Shape
    __array_ufunc__ = None  # Makes `array * tracer` call `__rmul__`.

    def handle(self, primitive: _Primitive, args: Sequence[Any], params: dict[str, Any]) -> Any:
        raise NotImplementedError

    def __add__(self, other: Any) -> Any:
        return _add(self, other)

    def __mul__(self, other: Any) -> Any:
        return _mul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return _mul(self, -1.0)

    def __sub__(self, other: Any) -> Any:
        return _add(self, _mul(other, -1.0))

    def __rsub__(self, other: Any) -> Any:
        return _add(other, -self)

    def __truediv__(self, other: Any) -> Any:
        return _mul(self, _power(other, n=-1))

    def __rtruediv__(self, other: Any) -> Any:
        return _mul(other, self**-1)

    def __pow__(self, n: Any) -> Any:
        if not isinstance(n, numbers.Real):
            raise TypeError(f"An exponent must be one fixed number, got {n!r}. Use exp(y * log(x)).")
        return _power(self, n=n)

    def __gt__(self, other: Any) -> Any:
        return _greater(self, other)

    def __lt__(self, other: Any) -> Any:
        return _greater(other, self)

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("There is no primitive for == or !=. Compare with < or >.")

    def __bool__(self) -> bool:
        raise TypeError(f"{self!r} has no single value to branch on. Multiply by the condition instead.")

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"NumPy cannot compute with {self!r}. Use the operations of tiny_jax.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__[1:]} tracer of shape {self.shape}>"

    def sum(self, axis: int | Sequence[int] | None = None) -> Any:
        rank = len(self.shape)
        return _reduce_sum(self, axes=normalize_axis_tuple(range(rank) if axis is None else axis, rank))

    def reshape(self, *shape: Any) -> Any:
        # NumPy checks the shape and fills in a −1, on a stand-in that takes no memory.
        return _reshape(self, shape=np.broadcast_to(0.0, self.shape).reshape(*shape).shape)


_levels = itertools.count()
_running: set[int] = set()


@contextmanager
def _new_level() -> Iterator[int]:
    """A level above all others, whose tracers may be used until the block ends."""
    level = next(_levels)
    _running.add(level)
    try:
        yield level
    finally:
        _running.remove(level)


def _belongs(x: Any, level: int) -> bool:
    return isinstance(x, _Tracer) and x.level == level


def _as_value(x: Any) -> Any:
    """A live tracer, or a float64 copy, so that a later change to `x` cannot reach a recorded program."""
    if isinstance(x, _Tracer):
        if x.level not in _running:
            raise ValueError(f"{x!r} has leaked from a transformation that is over. Return it instead.")
        return x
    if (array := np.asarray(x)).dtype.kind not in "biuf":
        raise TypeError(f"Expected a real number or an array of them, got {x!r}.")
    return array.astype(np.float64)[()]


def _call(f: _Function, args: Sequence[Any]) -> Any:
    result = f(*args)
    if result is None or isinstance(result, tuple | list | dict):
        raise TypeError(f"The function must return one number or array, got {type(result).__name__}.")
    return _as_value(result)


def _stretch(x: Any, shape: _Shape) -> Any:
    return x if x.shape == shape else _broadcast(x, shape=shape)


def sin(x: Any) -> Any:
    """The sine of each entry of an array or a tracer.

    >>> print(grad(sin)(0.0))
    1.0
    """
    return _sin(x)


def cos(x: Any) -> Any:
    """The cosine of each entry of an array or a tracer.

    >>> print(grad(grad(cos))(0.0))
    -1.0
    """
    return _cos(x)


def exp(x: Any) -> Any:
    """The exponential of each entry of an array or a tracer.

    >>> print(grad(lambda x: exp(3 * x))(0.0))
    3.0
    """
    return _exp(x)


def log(x: Any) -> Any:
    """The natural logarithm of each entry of an array or a tracer.

    >>> print(grad(log)(4.0))
    0.25
    """
    return _log(x)


# Forward mode

# For each argument of a primitive, what that argument's tangent adds to the result's.
_JVP_RULES: dict[_Primitive, list[_Function]] = {
    _add: [lambda dx, x, y: dx, lambda dy, x, y: dy],
    _mul: [lambda dx, x, y: dx * y, lambda dy, x, y: dy * x],
    _sin: [lambda dx, x: dx * cos(x)],
    _cos: [lambda dx, x: dx * -sin(x)],
    _exp: [lambda dx, x: dx * exp(x)],
    _log: [lambda dx, x: dx / x],
    _greater: [],
    _power: [lambda dx, x, n: dx * (n * _power(x, n=n - 1) if n else 0.0)],
    _reduce_sum: [lambda dx, x, axes: _reduce_sum(dx, axes=axes)],
    _reshape: [lambda dx, x, shape: _reshape(dx, shape=shape)],
    _broadcast: [lambda dx, x, shape: _broadcast(dx, shape=shape)],
}


class _Dual(_Tracer):
    def __init__(self, level: int, value: Any, tangent: Any) -> None:
        self.level, self.shape, self.value, self.tangent = level, value.shape, value, tangent

    def __bool__(self) -> bool:
        return bool(self.value)

    def handle(self, primitive: _Primitive, args: Sequence[Any], params: dict[str, Any]) -> Any:
        values = [arg.value if _belongs(arg, self.level) else arg for arg in args]
        result = primitive(*values, **params)
        pairs = zip(args, _JVP_RULES[primitive], strict=False)
        parts = [rule(arg.tangent, *values, **params) for arg, rule in pairs if _belongs(arg, self.level)]
        return _Dual(self.level, result, functools.reduce(_add, parts)) if parts else result


def jvp(f: _Function, args: Sequence[Any], tangents: Sequence[Any]) -> tuple[Any, Any]:
    """`f(*args)`, and how fast it changes when each argument changes at the rate of its tangent.

    >>> print(*jvp(lambda x, y: x * y, (2.0, 5.0), (1.0, 0.0)))
    10.0 5.0
    """
    if not isinstance(args, tuple | list) or not isinstance(tangents, tuple | list):
        raise TypeError("Give the arguments and the tangents as tuples, as in jvp(f, (x,), (dx,)).")
    args, tangents = list(map(_as_value, args)), list(map(_as_value, tangents))
    if (wanted := [arg.shape for arg in args]) != (given := [tangent.shape for tangent in tangents]):
        raise ValueError(f"Expected tangents with the arguments' shapes, {wanted}, got {given}.")
    with _new_level() as level:
        result = _call(f, [_Dual(level, x, dx) for x, dx in zip(args, tangents, strict=True)])
    value, tangent = (result.value, result.tangent) if _belongs(result, level) else (result, 0.0)
    return _as_value(value), _as_value(_stretch(_as_value(tangent), value.shape))


# Recording


class _Step(NamedTuple):
    result: Any
    primitive: _Primitive
    args: Sequence[Any]
    params: dict[str, Any]


class _Variable(_Tracer):
    def __init__(self, level: int, shape: _Shape, steps: list[_Step]) -> None:
        self.level, self.shape, self.steps = level, shape, steps

    def handle(self, primitive: _Primitive, args: Sequence[Any], params: dict[str, Any]) -> Any:
        shape = np.broadcast_shapes(*(arg.shape for arg in args))
        shape = tuple(n for axis, n in enumerate(shape) if axis not in params.get("axes", ()))
        result = _Variable(self.level, params.get("shape", shape), self.steps)
        self.steps.append(_Step(result, primitive, args, params))
        return result


@dataclass(frozen=True, eq=False, repr=False)
class _Program:
    inputs: list[_Variable]
    steps: list[_Step]
    output: Any

    def __len__(self) -> int:
        return len(self.steps)

    def __call__(self, *args: Any) -> Any:
        args = tuple(map(_as_value, args))
        if (wanted := [x.shape for x in self.inputs]) != (given := [arg.shape for arg in args]):
            raise ValueError(f"This program was traced for the shapes {wanted}, got {given}.")
        known = dict(zip(map(id, self.inputs), args, strict=True))
        for result, primitive, operands, params in self.steps:
            known[id(result)] = primitive(*(known.get(id(x), x) for x in operands), **params)
        return _as_value(known.get(id(self.output), self.output))

    def __repr__(self) -> str:
        variables = [*self.inputs, *(step.result for step in self.steps)]
        names = {id(x): f"v{number}" for number, x in enumerate(variables)}

        def name(x: Any) -> str:
            is_number = not isinstance(x, _Tracer) and x.shape == ()
            return names.get(id(x)) or (f"{x:.3g}" if is_number else f"constant{list(x.shape)}")

        lines = [" ".join(["inputs", *(f"{name(x)}:{list(x.shape)}" for x in self.inputs)])]
        for result, primitive, args, params in self.steps:
            words = [primitive.name, *map(name, args), *(f"{key}={value}" for key, value in params.items())]
            lines.append(f"  {name(result)}:{list(result.shape)} = {' '.join(words)}")
        return "\n".join([*lines, f"output {name(self.output)}"])


def trace(f: _Function, *args: Any) -> _Program:
    """The program that `f` runs on arguments of these shapes. You can print it, call it, or take its `len`.

    >>> trace(lambda x: (2 * sin(x)).sum(), np.ones(3))
    inputs v0:[3]
      v1:[3] = sin v0
      v2:[3] = mul v1 2
      v3:[] = reduce_sum v2 axes=(0,)
    output v3
    """
    steps: list[_Step] = []
    with _new_level() as level:
        inputs = [_Variable(level, _as_value(arg).shape, steps) for arg in args]
        return _Program(inputs, steps, _call(f, inputs))


def jit(f: _Function) -> _Function:
    """A function that traces `f` once for each set of shapes, and replays the program. Nothing is compiled.

    >>> double = jit(lambda x: print("tracing") or 2 * x)
    >>> print(double(1.0), double(2.0))
    tracing
    2.0 4.0
    """
    programs: dict[tuple[_Shape, ...], _Program] = {}

    def replayed(*args: Any) -> Any:
        shapes = tuple(_as_value(arg).shape for arg in args)
        if shapes not in programs:
            programs[shapes] = trace(f, *args)
        return programs[shapes](*args)

    return replayed


# Reverse mode


def _transpose_sum(weight: Any, x: _Variable, axes: _Shape) -> Any:
    kept = tuple(1 if axis in axes else n for axis, n in enumerate(x.shape))
    return _broadcast(_reshape(weight, shape=kept), shape=x.shape)


def _transpose_broadcast(weight: Any, x: _Variable, shape: _Shape) -> Any:
    padded = (1,) * (len(shape) - len(x.shape)) + x.shape
    stretched = tuple(axis for axis, n in enumerate(shape) if n != padded[axis])
    return _reshape(_reduce_sum(weight, axes=stretched), shape=x.shape)


# For each argument of a linear primitive, its share of the result's weight.
_TRANSPOSE_RULES: dict[_Primitive, list[_Function]] = {
    _add: [lambda weight, x, y: weight, lambda weight, x, y: weight],
    _mul: [lambda weight, x, y: weight * y, lambda weight, x, y: weight * x],
    _reduce_sum: [_transpose_sum],
    _reshape: [lambda weight, x, shape: _reshape(weight, shape=x.shape)],
    _broadcast: [_transpose_broadcast],
}


def _run_backwards(program: _Program, weight: Any) -> tuple[Any, ...]:
    weight = _as_value(weight)
    if weight.shape != program.output.shape:
        raise ValueError(
            f"Expected a weight of the result's shape, {program.output.shape}, got {weight.shape}."
        )
    weights = {id(program.output): weight}
    for result, primitive, args, params in reversed(program.steps):
        if id(result) not in weights:
            continue
        weight = weights.pop(id(result))
        for arg, rule in zip(args, _TRANSPOSE_RULES[primitive], strict=True):
            if _belongs(arg, result.level):
                share = rule(weight, *args, **params)
                weights[id(arg)] = weights[id(arg)] + share if id(arg) in weights else share
    return tuple(_as_value(weights.get(id(x), np.zeros(x.shape))) for x in program.inputs)


def vjp(f: _Function, *args: Any) -> tuple[Any, Callable[[Any], tuple[Any, ...]]]:
    """`f(*args)`, and a function that takes a weight of that shape back to one for each argument.

    >>> value, backwards = vjp(lambda x, y: x * y, 2.0, 5.0)
    >>> print(value, *backwards(1.0))
    10.0 5.0 2.0
    """
    value = None

    def tangent_of_f(*tangents: Any) -> Any:
        nonlocal value
        value, tangent = jvp(f, args, tangents)
        return tangent

    program = trace(tangent_of_f, *args)
    return value, functools.partial(_run_backwards, program)


def grad(f: _Function) -> _Function:
    """The function that gives the gradient of the scalar `f` in its first argument.

    >>> print(grad(lambda x, y: (x * y).sum())(2.0, np.array([1.0, 2.0, 3.0])))
    6.0
    """

    def gradient(x: Any, *others: Any) -> Any:
        value, backwards = vjp(lambda x: f(x, *others), x)
        if value.shape != ():
            raise TypeError(f"grad needs a scalar result, got shape {value.shape}. Sum it, or use vjp.")
        return backwards(1.0)[0]

    return gradient


# Batching


def _batch_broadcast(xs: Any, shape: _Shape) -> Any:
    size, *example = xs.shape
    padded = (size, *[1] * (len(shape) - len(example)), *example)
    return _broadcast(_reshape(xs, shape=padded), shape=(size, *shape))


# An elementwise primitive needs no rule: the batch axis is in front, where broadcasting adds it.
_BATCH_RULES: dict[_Primitive, _Function] = {
    _reduce_sum: lambda xs, axes: _reduce_sum(xs, axes=tuple(axis + 1 for axis in axes)),
    _reshape: lambda xs, shape: _reshape(xs, shape=(xs.shape[0], *shape)),
    _broadcast: _batch_broadcast,
}


class _Batch(_Tracer):
    def __init__(self, level: int, examples: Any) -> None:
        self.level, self.shape, self.examples = level, examples.shape[1:], examples

    def handle(self, primitive: _Primitive, args: Sequence[Any], params: dict[str, Any]) -> Any:
        values = [arg.examples if _belongs(arg, self.level) else arg for arg in args]
        return _Batch(self.level, _BATCH_RULES.get(primitive, primitive)(*values, **params))


def vmap(f: _Function, in_axes: int | Sequence[int | None] = 0) -> _Function:
    """`f` for a batch. `in_axes` has, for each argument, 0 to map over its first axis or None to share it.

    >>> print(vmap(grad(lambda x, y: y * x**2), in_axes=(0, None))(np.arange(3.0), 5.0))
    [ 0. 10. 20.]
    """

    def batched(*args: Any) -> Any:
        axes = list(in_axes) if isinstance(in_axes, Sequence) else [in_axes] * len(args)
        if len(axes) != len(args) or any(axis not in (0, None) for axis in axes):
            raise ValueError(f"Expected 0 or None for each of {len(args)} arguments, got in_axes={in_axes}.")
        mapped = {index: _as_value(args[index]) for index, axis in enumerate(axes) if axis == 0}
        shapes = [xs.shape for xs in mapped.values()]
        if () in shapes or len({shape[0] for shape in shapes}) != 1:
            raise ValueError(f"Expected mapped arguments with first axes of one length, got shapes {shapes}.")
        with _new_level() as level:
            result = _call(f, [_Batch(level, mapped[i]) if i in mapped else x for i, x in enumerate(args)])
        examples = result.examples if _belongs(result, level) else result
        return _as_value(_stretch(examples, (shapes[0][0], *result.shape)))

    return batched
