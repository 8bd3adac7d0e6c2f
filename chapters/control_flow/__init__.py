"""Two loops that JAX can transform: gradient descent, and a `while` that reverse mode can go through."""

from collections.abc import Callable
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jax import lax
from jax.typing import ArrayLike

from .._shared.arguments import as_count
from .._shared.precision import as_real, require_held

__all__ = ["bounded_while_loop", "gradient_descent"]

State = TypeVar("State")


def _parabola(x: Any) -> jax.Array:
    """(x − 1)², summed over every entry of every leaf."""
    return jnp.asarray(sum(jnp.sum((leaf - 1) ** 2) for leaf in jax.tree.leaves(x)), float)


def gradient_descent(x0: Any, steps: ArrayLike, rate: ArrayLike, f: Callable[[Any], Any] = _parabola) -> Any:
    """The point that `steps` updates x ← x − rate · ∇f(x) reach from `x0`.

    `x0` is any pytree of real numbers. The result has its structure, shapes and dtypes, except that
    integers become floats. `f` returns one number, and by default is (x − 1)² summed over all entries.

    Under `jit`, `f` must be static, and `steps` may be traced; a negative traced count takes no step.
    Forward mode always works. Reverse mode needs a count that is not traced, and otherwise JAX raises
    a ValueError. Outside `jit`, every call compiles its loop afresh.

    >>> round(float(jax.jit(gradient_descent)(0.0, 30, 0.3)), 4)
    1.0
    >>> found = gradient_descent({"a": 0, "b": 8}, 2, 0.25, lambda p: p["a"] + p["b"] ** 2)
    >>> jax.tree.map(float, found)
    {'a': -0.5, 'b': 2.0}
    >>> float(jax.grad(gradient_descent)(0.0, 2, 0.25))
    0.25
    """
    if isinstance(steps, jax.core.Tracer):
        if steps.shape or not jnp.issubdtype(steps.dtype, jnp.integer):
            raise TypeError(f"steps must be one integer, got {steps.dtype} of shape {steps.shape}.")
        count: Any = steps.astype(int)  # fori_loop wants both its bounds to have one type.
    else:
        count = as_count("steps", steps)
    if jnp.ndim(rate) != 0:
        raise ValueError(f"rate must be one number, got shape {jnp.shape(rate)}. To try many, use jax.vmap.")
    if not callable(f):
        raise TypeError(f"f must be a function of x that returns one number, got {f!r}.")

    rate = as_real("rate", rate)

    def update(leaf: jax.Array, slope: jax.Array) -> jax.Array:
        return (leaf - rate * slope).astype(leaf.dtype)  # A wider rate would change the carry's type.

    def step(_: Any, x: Any) -> Any:
        return jax.tree.map(update, x, jax.grad(f)(x))

    return lax.fori_loop(0, count, step, jax.tree.map(lambda leaf: as_real("x0", leaf), x0))


def bounded_while_loop(
    keep_going: Callable[[State], Any], step: Callable[[State], State], start: State, max_steps: int
) -> State:
    """What `lax.while_loop(keep_going, step, start)` gives, if it is stopped after `max_steps` steps.

    It always ends, and reverse mode works on it. To learn whether it was cut short, call `keep_going`
    on the result. `max_steps` is static, and is best kept small: reverse mode reserves memory for
    that many steps, and under `vmap` they are all computed. The derivative is that of the steps
    taken, with their number held fixed. Outside `jit`, every call compiles its loop afresh.

    >>> def halve_until_small(x):
    ...     return bounded_while_loop(lambda x: x > 1, lambda x: x / 2, x, max_steps=10)
    >>> float(halve_until_small(6.0)), float(jax.grad(halve_until_small)(6.0))
    (0.75, 0.125)
    >>> float(halve_until_small(4096.0))
    4.0
    """
    max_steps = as_count("max_steps", max_steps)
    require_held("start", start)

    def step_or_stay(_: Any, state: State) -> State:
        going = jnp.asarray(keep_going(state))
        if going.shape or going.dtype != bool:
            raise TypeError(
                f"keep_going must return one boolean, got {going.dtype} of shape {going.shape}. "
                "Reduce an array of them with .any() or .all()."
            )
        # With jnp.where, a NaN in a discarded step would reach the gradient.
        return lax.cond(going, step, lambda state: state, state)

    # A loop of no steps checks the carry's type, and promotes a Python number as while_loop would.
    start = lax.fori_loop(0, 0, lambda _, state: step(state), start)
    return lax.fori_loop(0, max_steps, step_or_stay, start)
