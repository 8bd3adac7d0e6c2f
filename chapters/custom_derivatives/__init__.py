"""A fixed point with an implicit derivative, a checker of derivatives, and a scan that saves little."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jax import lax
from jax.flatten_util import ravel_pytree

from .._shared.arguments import as_count
from .._shared.precision import as_real, require_held
from ._iteration import iterate
from ._wrong_slopes import WrongSlope, wrong_slopes

__all__ = ["WrongSlope", "checkpointed_scan", "fixed_point", "saved_bytes", "wrong_slopes"]

Carry = TypeVar("Carry")


def fixed_point(
    step: Callable[[Any], Any], start: Any, *, rtol: float | None = None, max_steps: int = 10_000
) -> Any:
    """The x with x = step(x) that repeating `step` reaches from `start`, or NaNs if it does not settle.

    `start` is any pytree of real numbers, and `step` keeps its structure and shapes. Parameters reach
    `step` by closure. Derivatives with respect to them come from the equation, in either mode and to any
    order, and no step is saved. They need a second iteration, and are NaN if that does not settle.
    The result has the dtypes of `start`, with integers made floats, and no derivative with respect to it.

    It stops when no entry moves by more than `rtol` times its own size, or only rounding still moves it.
    The default is 4 times the dtype's epsilon. If each step leaves a fraction r of the error, about
    `rtol` / (1 − r) remains. Outside `jit`, every call compiles its loop afresh.

    >>> def root(a):
    ...     return fixed_point(lambda x: (x + a / x) / 2, 1.0)
    >>> round(float(root(4.0)), 4), round(float(jax.grad(root)(4.0)), 4)
    (2.0, 0.25)
    >>> float(fixed_point(lambda x: x + 1, 0.0))
    nan
    """
    max_steps = as_count("max_steps", max_steps, least=1)
    if rtol is not None and not 0 <= rtol < 1:
        raise ValueError(f"rtol must be at least 0 and below 1, got {rtol}.")
    start = jax.tree.map(lambda leaf: as_real("start", leaf), start)
    first, unravel = ravel_pytree(start)
    if not first.size:
        raise ValueError("start must hold at least one number.")

    def flat_step(x: jax.Array) -> jax.Array:
        after = jax.tree.map(lambda leaf: as_real("The result of step", leaf), step(unravel(x)))
        if _layout(after) != _layout(start):
            raise ValueError(
                f"step must keep the structure and shapes of start, {jax.tree.map(jnp.shape, start)}, "
                f"but it returned {jax.tree.map(jnp.shape, after)}."
            )
        return ravel_pytree(after)[0].astype(x.dtype)

    def solve(_: Any, x: jax.Array) -> jax.Array:
        return iterate(flat_step, x, rtol, max_steps)

    def solve_linear(apply: Callable[[jax.Array], jax.Array], b: jax.Array) -> jax.Array:
        # `apply` is u ↦ u − Au, where A is the Jacobian of `step`. So this repeats u ← b + Au.
        return iterate(lambda u: b + (u - apply(u)), b, rtol, max_steps)

    def solve_tangent(apply: Callable[[jax.Array], jax.Array], b: jax.Array) -> jax.Array:
        # JAX cannot transpose a while_loop, so say that the same loop solves the transposed equation.
        return lax.custom_linear_solve(apply, b, solve_linear, transpose_solve=solve_linear)

    return unravel(lax.custom_root(lambda x: x - flat_step(x), first, solve, solve_tangent))


def _layout(tree: Any) -> tuple[Any, list[tuple[int, ...]]]:
    return jax.tree.structure(tree), [leaf.shape for leaf in jax.tree.leaves(tree)]


def saved_bytes(fn: Callable[..., Any], *args: Any) -> int:
    """The size of what reverse mode keeps from the forward pass of `fn(*args)`, for the backward pass.

    Nothing runs, and an argument may be a `jax.ShapeDtypeStruct`. This is JAX's list, before the compiler
    has seen it. It leaves out whatever `jax.checkpoint` recomputes, which needs room too: for the peak,
    use `jaxbook.programs.scratch_bytes` on the gradient.

    >>> def wave(x):
    ...     return jnp.sin(jnp.sin(jnp.sin(x)))
    >>> x = jnp.ones(1000, jnp.float32)
    >>> saved_bytes(wave, x), saved_bytes(jax.checkpoint(wave), x)
    (12000, 4000)
    """
    # The function that vjp returns is a pytree, whose leaves are the saved arrays.
    backward = jax.eval_shape(lambda *args: jax.vjp(fn, *args)[1], *args)
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(backward))


def checkpointed_scan(
    step: Callable[[Carry, Any], tuple[Carry, Any]],
    start: Carry,
    xs: Any = None,
    length: int | None = None,
    *,
    chunk_size: int | None = None,
) -> tuple[Carry, Any]:
    """What `lax.scan(step, start, xs, length)` gives, but reverse mode saves only one carry for each chunk.

    The backward pass runs each chunk again, so every step runs twice. For n steps, `chunk_size` defaults
    to about √n, which makes the memory grow as √n. It is static, and need not divide n.

    >>> def product(xs):
    ...     return checkpointed_scan(lambda total, x: (total * x, None), 1.0, xs, chunk_size=2)[0]
    >>> jax.grad(product)(jnp.array([2.0, 3.0, 4.0])).tolist()
    [12.0, 8.0, 6.0]
    """
    require_held("start", start)
    require_held("xs", xs, differences=True)
    xs = jax.tree.map(jnp.asarray, xs)
    shapes = [leaf.shape for leaf in jax.tree.leaves(xs)]
    lengths = {shape[:1] for shape in shapes} | (set() if length is None else {(as_count("length", length),)})
    if len(lengths) != 1 or () in lengths:
        raise ValueError(
            "Expected one number of steps, from the first axis of each array in xs or from length, "
            f"got shapes {shapes} and length={length}."
        )
    (steps,) = lengths.pop()
    size = max(1, math.isqrt(steps)) if chunk_size is None else as_count("chunk_size", chunk_size, least=1)
    chunks, left_over = divmod(steps, size)

    def run(count: int) -> Callable[[Carry, Any], tuple[Carry, Any]]:
        return jax.checkpoint(lambda carry, chunk: lax.scan(step, carry, chunk, length=count))

    if not chunks:
        return run(steps)(start, xs)
    whole = chunks * size
    stacked = jax.tree.map(lambda x: x[:whole].reshape(chunks, size, *x.shape[1:]), xs)
    carry, ys = lax.scan(run(size), start, stacked, length=chunks)
    ys = jax.tree.map(lambda y: y.reshape(whole, *y.shape[2:]), ys)
    if left_over:
        carry, last = run(left_over)(carry, jax.tree.map(lambda x: x[whole:], xs))
        ys = jax.tree.map(lambda *parts: jnp.concatenate(parts), ys, last)
    return carry, ys
