"""Pad inputs so that many lengths share a compiled program, and list what the compiler fused."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, is_traced
from .._shared.precision import to_jax

__all__ = ["bucket_size", "fused_kernels", "pad_to_bucket"]

_COMPUTATION = re.compile(r"^(?:ENTRY )?%?([\w.-]+) [^\n]*\{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
# The operation is the first word after "name = type" that opens a bracket. A tuple's type has spaces.
_INSTRUCTION = re.compile(r"^\s*(?:ROOT )?\S+ = .*? ([a-z][\w-]*)\((?:.*\bcalls=%?([\w.-]+))?", re.MULTILINE)
_BOOKKEEPING = {"parameter", "constant", "broadcast", "bitcast", "tuple", "get-tuple-element"}


def bucket_size(length: int, smallest: int = 1) -> int:
    """The first of `smallest`, 2 × `smallest`, 4 × `smallest`… that holds `length` entries.

    >>> [bucket_size(length) for length in (5, 8, 9)], bucket_size(250, smallest=100)
    ([8, 8, 16], 400)
    """
    length, smallest = as_count("length", length), as_count("smallest", smallest, least=1)
    multiple = max(1, -(-length // smallest))
    return smallest << (multiple - 1).bit_length()


def pad_to_bucket(array: ArrayLike, *, axis: int = 0, smallest: int = 1, fill: Any = 0) -> tuple[Any, Any]:
    """`array` with `axis` lengthened to its `bucket_size`, and a vector that is true where it is real.

    Call it before `jit`, since only the shapes that enter `jit` decide what is compiled. It works in
    NumPy and returns NumPy arrays, because `jnp.pad` would itself be compiled for each length. If the
    entries or `fill` are traced, JAX does the padding, so that it works under a transformation too.
    A `fill` that the array's dtype cannot hold is refused, though a float may be rounded.

    >>> padded, mask = pad_to_bucket([3, 1, 4], fill=-1)
    >>> padded.tolist(), mask.tolist()
    ([3, 1, 4, -1], [True, True, True, False])
    """
    library: Any = jnp if is_traced((array, fill)) else np
    values = to_jax("array", array) if library is jnp else np.asarray(array)
    if not -values.ndim <= axis < values.ndim:
        raise ValueError(f"Cannot pad axis {axis} of an array of shape {values.shape}.")
    if np.ndim(fill) != 0:
        raise ValueError(f"fill must be a single number, got shape {np.shape(fill)}.")
    if not isinstance(fill, jax.core.Tracer) and not _holds(values.dtype, fill):
        raise ValueError(f"An array of {values.dtype} cannot hold the fill {fill}.")
    length = values.shape[axis]
    size = bucket_size(length, smallest)
    shape = list(values.shape)
    shape[axis] = size - length
    padded = library.concatenate([values, library.full(shape, fill, values.dtype)], axis=axis)
    return padded, library.arange(size) < length


def _holds(dtype: np.dtype, fill: Any) -> bool:
    if fill is None:  # NumPy would turn it into NaN.
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        stored = np.asarray(fill).astype(dtype)
    if jnp.issubdtype(dtype, jnp.inexact):
        return bool(np.isfinite(stored) or not np.isfinite(complex(fill)))
    return dtype.kind not in "biu" or bool(stored == np.asarray(fill))


def fused_kernels(fn: Callable[..., Any], *args: Any) -> list[tuple[str, ...]]:
    """The operations inside each fusion of `fn(*args)`, compiled for the default device.

    Nothing runs, and an argument may be a `jax.ShapeDtypeStruct`. Every argument is traced, even if
    `fn` is jitted, so close over a static one: `fused_kernels(lambda x: fn(x, 2), x)`.

    The names are XLA's. Constants, broadcasts and other bookkeeping are left out, and so is whatever
    is not fused, such as a call to a library. A loop's body counts once. The result depends on the
    device and the JAX version.

    >>> fused_kernels(lambda x: jnp.sqrt(x + 1), jax.ShapeDtypeStruct((1000,), "float32"))
    [('add', 'sqrt')]
    """
    text = jax.jit(fn).lower(*args).compile().as_text()
    if text is None:
        raise RuntimeError(f"The {jax.default_backend()} compiler does not show its compiled program.")
    bodies = {name: _INSTRUCTION.findall(body) for name, body in _COMPUTATION.findall(text)}

    def operations(name: str) -> Iterator[str]:
        for operation, called in bodies[name]:
            if operation == "fusion":
                yield from operations(called)
            elif operation not in _BOOKKEEPING:
                yield operation

    calls = [(name, called) for name, body in bodies.items() for kind, called in body if kind == "fusion"]
    fused = {called for _, called in calls}
    return [tuple(operations(called)) for caller, called in calls if caller not in fused]
