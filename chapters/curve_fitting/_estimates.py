"""From a traced model to its best parameters, their uncertainty, and whether both can be believed."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import lax
from jax.custom_derivatives import SymbolicZero

from .._shared.traced import Program, sparse_jvp
from . import _least_squares as search
from ._small_qr import factorise, lengths, nonzero


class Model(NamedTuple):
    """The model as two programs of `(constants, point, *x)`."""

    predict: Program
    """Gives the n predictions."""
    linearise: Program
    """Gives them, and the Jacobian (p, n)."""
    eps: float
    """The precision of its coarsest operation."""
    has_gaps: bool = False
    """Whether the Jacobian has NaN where the model is smooth, as that of √(p·x) has at x = 0."""


class Data(NamedTuple):
    """Every array that a fit depends on, apart from its start."""

    constants: tuple[list[Any], list[Any]]
    x: list[Any]
    y: jax.Array
    sigma: jax.Array


class Estimates(NamedTuple):
    """A fit's results, with the parameters as one vector."""

    point: Any
    std_errors: Any
    covariance: Any
    sum_of_squares: Any
    steps: Any
    status: Any
    needs_float64: Any
    """Whether rounding `point` to float32 would spoil the fit."""


def estimate(model: Model, max_steps: int, knows_sigma: bool, start: jax.Array, data: Data) -> Estimates:
    """Search for the minimum, and assess it."""
    problem = _problem(model, data)
    point, steps, status = _minimum(model, max_steps, start, data)
    residuals, jacobian = problem.linearise(point)
    length, norms = lengths(residuals), nonzero(lengths(lax.stop_gradient(jacobian)))
    factors = factorise(jacobian / norms[:, None], passes=2)
    inverse = jax.vmap(factors.solve, out_axes=1)(jnp.eye(len(point), dtype=point.dtype))
    independent = jnp.sqrt(jnp.sum(inverse**2)) < 0.1 / problem.eps
    status = jnp.where(independent | (status == search.NOT_FINITE), status, search.UNDETERMINED)
    responds = _responds(
        _problem(model, lax.stop_gradient(data)), *lax.stop_gradient((point, residuals, jacobian))
    )
    status = jnp.where((status == search.CONVERGED) & ~responds, search.UNDETERMINED, status)

    scatter = jnp.ones_like(length) if knows_sigma else length / (len(residuals) - len(point)) ** 0.5
    root = jnp.where(status == search.CONVERGED, (scatter / norms)[:, None] * inverse, jnp.nan)
    # Unlike a cast and its reverse, this is not optimised away.
    shift = lengths((lax.reduce_precision(point, 8, 23) - point) @ jacobian)
    is_flat = problem.spread <= 100 * problem.eps * problem.size
    allowed = jnp.maximum(0.1 * scatter, 1e-5 * jnp.where(is_flat, problem.size, problem.spread))
    squares = jnp.sum(residuals**2)
    return Estimates(point, lengths(root), root @ root.T, squares, steps, status, shift > allowed)


def _problem(model: Model, data: Data) -> search.Problem:
    def scaled(predictions: jax.Array) -> jax.Array:
        return (predictions - data.y) / data.sigma

    def linearise(point: jax.Array) -> tuple[jax.Array, jax.Array]:
        predictions, jacobian = model.linearise(data.constants[1], point, *data.x)
        if model.has_gaps:
            jacobian = _filled(lambda p: model.predict(data.constants[0], p, *data.x)[0], point, jacobian)
        return scaled(predictions), jacobian / data.sigma

    targets = lax.stop_gradient(data.y / data.sigma)
    return search.Problem(
        lambda point: scaled(*model.predict(data.constants[0], point, *data.x)),
        linearise,
        lengths(targets),
        lengths(targets - targets.mean()),
        model.eps,
    )


def _filled(predict: Callable[[jax.Array], jax.Array], point: jax.Array, jacobian: jax.Array) -> jax.Array:
    """The Jacobian, with a central difference in place of each entry that is not finite."""
    is_known, predictions = jnp.isfinite(jacobian), predict(point)
    # A step must be small beside its parameter, and beside the distance over which the model changes.
    reach = lengths(predictions - predictions.mean()) / lengths(jnp.where(is_known, jacobian, 0))
    size = nonzero(jnp.abs(point))
    eps = jnp.finfo(point.dtype).eps
    steps = jnp.maximum(eps ** (1 / 3) * jnp.where((reach > 0) & (reach < size), reach, size), 8 * eps * size)

    def difference(move: jax.Array) -> jax.Array:
        above, below = point + move, point - move
        return (predict(above) - predict(below)) / jnp.sum(above - below)

    return jnp.where(is_known, jacobian, lax.map(difference, jnp.diag(steps)))


def _responds(
    problem: search.Problem, point: jax.Array, residuals: jax.Array, jacobian: jax.Array
) -> jax.Array:
    """Whether each parameter can move the model clear of its rounding, and as the Jacobian says it does.

    It cannot on a plateau, or where the model has underflowed. A zero gradient there proves nothing.
    """
    length, norms = lengths(residuals), lengths(jacobian)
    size = jnp.maximum(
        10 * problem.rounding(point, length, norms), 1e-4 * jnp.maximum(length, problem.spread)
    )
    size = jnp.where((problem.size > 0) | jnp.any(point != 0), size, problem.eps)

    def responds(nudge: tuple[jax.Array, ...]) -> jax.Array:
        axis, row, move = nudge
        errors = [
            (problem.residuals(point + side * move * axis) - residuals - side * move * row) / size
            for side in (1, -1)
        ]
        return jnp.any(jnp.stack([jnp.sum(error**2) for error in errors]) < 0.25)

    return lax.map(responds, (jnp.eye(len(point), dtype=point.dtype), jacobian, size / norms)).all()


@functools.partial(jax.custom_jvp, nondiff_argnums=(0, 1))
def _minimum(model: Model, max_steps: int, start: jax.Array, data: Data) -> tuple[jax.Array, ...]:
    found = search.minimise(_problem(model, data), start, max_steps)
    return found.point, found.steps, found.status


@functools.partial(_minimum.defjvp, symbolic_zeros=True)
def _minimum_jvp(model: Model, max_steps: int, primals: Any, tangents: Any) -> Any:
    """The minimum moves so that the gradient there stays zero. No step of the search is differentiated."""
    point, steps, status = _minimum(model, max_steps, *primals)
    # Each parameter is measured by its effect, so that no product leaves the dtype's range.
    norms = lax.stop_gradient(nonzero(lengths(_problem(model, primals[1]).linearise(point)[1])))

    def gradient(point: jax.Array, data: Data) -> jax.Array:
        residuals, jacobian = _problem(model, data).linearise(point)
        return (jacobian / norms[:, None] * residuals).sum(axis=1)

    inverse = jnp.linalg.inv(jax.jacfwd(gradient)(point, primals[1]) / norms)
    pull = sparse_jvp(functools.partial(gradient, point), primals[1], tangents[1])[1]
    still = SymbolicZero(jax.typeof(steps).to_tangent_aval())
    return (point, steps, status), (-(inverse * pull).sum(axis=1) / norms, still, still)
