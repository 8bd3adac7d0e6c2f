"""Bring 64-bit data into a JAX that has 32 bits, without silently changing them."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .arguments import is_traced

_SWITCH = 'or call jax.config.update("jax_enable_x64", True).'
ADVICE = f"Rescale or shift the data in NumPy first, {_SWITCH}"


def has_64_bits() -> bool:
    """Whether JAX's 64-bit types are turned on."""
    return bool(jax.dtypes.canonicalize_dtype(np.float64) == np.float64)


def is_staging() -> bool:
    """Whether operations are being recorded for later, as under `jit`, and not run."""
    return is_traced(jax.lax.iota(np.int32, 0))


def on_host(value: Any) -> Any:
    """`value` as a NumPy array with all its digits. A JAX array, or a list with tracers, is left to JAX."""
    if isinstance(value, jax.Array):
        return value
    if np.ma.is_masked(value):
        raise ValueError(
            "JAX has no masked arrays. Fill the masked values with `.filled()`, or leave them out."
        )
    if not isinstance(value, np.ndarray) and hasattr(value, "__jax_array__"):
        return jnp.asarray(value)
    try:
        array = np.asarray(value)
    except jax.errors.TracerArrayConversionError:
        return jnp.asarray(value)
    if array.dtype == object and all(type(each) in (int, float) for each in array.flat):
        return array.astype(np.float64)  # Python's integers have no limit.
    return array


def is_wide(array: Any) -> bool:
    """Whether JAX would narrow this array's dtype."""
    return isinstance(array, np.ndarray) and jax.dtypes.canonicalize_dtype(array.dtype) != array.dtype


def out_of_range(array: np.ndarray, dtype: Any) -> str:
    """A value that `dtype` would turn into another size altogether, and what it would become, or nothing.

    Tiny entries beside larger ones, as in the tail of a bell curve, may become 0.
    """
    if not array.size or array.dtype == bool:
        return ""
    if jnp.issubdtype(dtype, jnp.integer):
        limits = np.iinfo(dtype)
        outside = [end for end in (array.min(), array.max()) if not limits.min <= int(end) <= limits.max]
        return f"{outside[0]:,} is beyond the range of {np.dtype(dtype)}" if outside else ""
    sizes = np.abs(array)
    largest = float(sizes.max(where=np.isfinite(sizes), initial=0))
    if largest > float(jnp.finfo(dtype).max):
        return f"{largest:.3g} is too large for {np.dtype(dtype)}"
    is_tiny = largest < float(jnp.finfo(dtype).tiny) * 1e3 and jnp.finfo(dtype).bits >= 32
    if is_tiny and not holds_each(array, dtype):
        return f"even the largest, {largest:.3g}, is too small for {np.dtype(dtype)}"
    return ""


def holds_each(array: np.ndarray, dtype: Any) -> bool:
    """Whether no entry would overflow or vanish in this type of float."""
    sizes, limits = np.abs(array[np.isfinite(array) & (array != 0)]), jnp.finfo(dtype)
    return array.dtype == dtype or bool(((sizes >= float(limits.tiny)) & (sizes <= float(limits.max))).all())


def blurred(array: np.ndarray, dtype: Any, share: float = 0.01) -> str:
    """A value that `dtype` would round by more than this share of its column's spread, as with timestamps."""
    if array.ndim == 0 or len(array) < 2 or not array.size or not jnp.issubdtype(dtype, jnp.floating):
        return ""
    with np.errstate(all="ignore"):
        exact = array.astype(np.float64, copy=False)
        errors = np.nan_to_num(np.abs(array.astype(dtype) - exact), copy=False, posinf=0)
        error, high, low = errors.max(axis=0), np.fmax.reduce(exact), np.fmin.reduce(exact)
        # A column that varies only in its last digits is a constant.
        bad = (error > share * (high - low)) & (high - low > 1e-13 * np.abs(high))
        if not bad.any() and error.max() >= 0.5:  # A long record has a wide spread, but its steps matter too.
            steps = np.median(np.abs(np.diff(exact, axis=0)), axis=0)
            bad = (error >= 0.5) & (error > share * steps) & (steps > 0)
    if not bad.any():
        return ""
    value = exact.flat[np.argmax(errors * bad)]
    return f"{np.dtype(dtype)} would turn {value:,} into {float(np.asarray(value, dtype)):,}, and blur them"


def _without_saturation(array: np.ndarray) -> np.ndarray:
    """Outputs of tanh or a sigmoid crowd against ±1. They are not data with an offset, and may be rounded."""
    if array.ndim == 0 or not array.size or array.dtype.kind != "f":
        return array
    sizes = np.abs(array)
    saturated = (sizes.min(axis=0) > 0.999) & (sizes.max(axis=0) <= 1)
    return np.where(saturated, 1.0, array) if saturated.any() else array


def unit_of(values: jax.Array, axis: int | None = None) -> jax.Array:
    """A power of two near the largest finite value. Dividing by it is exact, and keeps squares in range."""
    sizes = jax.lax.stop_gradient(jnp.abs(values))
    exponents = jnp.frexp(sizes.max(axis, where=jnp.isfinite(sizes), initial=0))[1]
    most = jnp.finfo(sizes.dtype).maxexp - 2  # So that its reciprocal is in range too.
    return jnp.ldexp(jnp.ones((), sizes.dtype), jnp.clip(exponents, -most, most))


def to_jax(name: str, value: Any, *, floats: bool = False, differences: bool = False) -> jax.Array:
    """`value` as a JAX array, or a ValueError if JAX's dtype cannot hold it.

    With `floats`, integers become floats first. With `differences`, the gaps between rows must survive too.
    """
    array = on_host(value)
    if floats and not jnp.issubdtype(array.dtype, jnp.inexact):
        array = array.astype(float)
    if is_wide(array):
        require_held(name, array, differences=differences)
        array = array.astype(jax.dtypes.canonicalize_dtype(array.dtype))
    if type(value) in (
        int,
        float,
        complex,
    ):  # A Python number stays weak, and takes the other operand's type.
        return jnp.asarray(array.item())
    return jnp.asarray(array)


def as_real_on_host(name: str, value: Any) -> Any:
    """`on_host(value)` in real floats. A float keeps its precision, and a complex number is refused."""
    array = on_host(value)
    if jnp.iscomplexobj(array):
        raise TypeError(f"{name} must be real, got {array.dtype}.")
    return array if jnp.issubdtype(array.dtype, jnp.floating) else array.astype(float)


def as_real(name: str, value: Any) -> jax.Array:
    """`value` as a JAX array of real floats, or a ValueError if that cannot hold it."""
    return to_jax(name, value if type(value) is float else as_real_on_host(name, value))


def require_held(name: str, tree: Any, *, differences: bool = False) -> None:
    """Raise a ValueError if JAX's dtypes cannot hold a leaf, or with `differences` the gaps between rows."""
    for path, leaf in jax.tree.leaves_with_path(tree):
        if isinstance(leaf, np.ndarray | np.generic | int | float) and is_wide(array := on_host(leaf)):
            dtype = jax.dtypes.canonicalize_dtype(array.dtype)
            problem = out_of_range(array, dtype)
            if not problem and differences and blurred(array, dtype):
                problem = blurred(_without_saturation(array), dtype)
            if problem:
                where = name + jax.tree_util.keystr(path)
                advice = f"Convert them to floats, {_SWITCH}" if array.dtype.kind in "iu" else ADVICE
                raise ValueError(f"JAX cannot hold the numbers in `{where}`: {problem}. {advice}")


def require_no_overflow(result: jax.Array, in_floats: Callable[[], jax.Array]) -> jax.Array:
    """An integer result, unless the same sum in floats shows that it has wrapped round. A tracer passes."""
    if jnp.issubdtype(result.dtype, jnp.integer) and not is_traced(result):
        estimate = np.asarray(in_floats(), np.float64)
        wrapped = np.abs(estimate - np.asarray(result)) > np.iinfo(result.dtype).max / 2
        if wrapped.any():
            raise ValueError(f"A total of {estimate[wrapped][0]:.3g} overflows {result.dtype}. Use floats.")
    return result


def exactly(compute: Callable[..., jax.Array], differences: bool = False, **arrays: Any) -> jax.Array:
    """`compute(*arrays)`, which gives floats. Data of 64 bits are used whole, and only the result is rounded.

    Under a transformation they cannot be, and are refused if 32 bits would not hold them. `differences` says
    that the gaps along the first array's last axis matter.
    """
    given = {name: on_host(value) for name, value in arrays.items()}
    if not any(is_wide(array) and array.ndim for array in given.values()) or is_traced(given) or is_staging():
        name, first = next(iter(given.items()))
        if differences and is_wide(first):
            require_held(name, first.T.astype(np.result_type(first.dtype, float)), differences=True)
        return compute(*(to_jax(name, arrays[name], floats=is_wide(array)) for name, array in given.items()))
    dtypes = (
        value if np.isscalar(value) else jax.dtypes.canonicalize_dtype(given[name].dtype)
        for name, value in arrays.items()
    )
    dtype = jnp.result_type(*dtypes, float)
    with jax.enable_x64():
        # A view, since JAX remembers the precision that it last met an array at.
        wide = (np.asarray(each, jnp.promote_types(each.dtype, np.float64)).view() for each in given.values())
        result, largest = _rounded(compute(*map(jax.device_put, wide)), dtype)
    if problem := out_of_range(np.asarray(largest) * [1, 1e-3], dtype):  # Its smaller entries matter too.
        raise ValueError(f"JAX cannot hold the result: {problem}. {ADVICE}")
    return result


@functools.partial(jax.jit, static_argnums=1)
def _rounded(result: jax.Array, dtype: Any) -> tuple[jax.Array, jax.Array]:
    return result.astype(dtype), jnp.abs(result).max(where=jnp.isfinite(result), initial=0)
