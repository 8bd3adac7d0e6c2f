import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as st

from jaxbook import check
from jaxbook.chapters.higher_order_grad import derivatives, newton_minimise, taylor_polynomial

pytestmark = pytest.mark.once

seeds = st.integers(0, 2**32 - 1)


def nested_grad(f, x, order):
    return [f(x), *nested_grad(jax.grad(f), x, order - 1)] if order >= 0 else []


@jax.custom_jvp
def steep_sine(x):
    return jnp.sin(x)


steep_sine.defjvp(lambda primals, tangents: (steep_sine(primals[0]), 10 * primals[0] ** 2 * tangents[0]))


@jax.custom_vjp
def reversed_identity(x):
    return x


reversed_identity.defvjp(lambda x: (x, x), lambda x, weight: (-x * weight,))


@jax.jit
def polynomial_derivatives(coefficients, x):
    return derivatives(lambda x: sum(c * x**k for k, c in enumerate(coefficients)), x, 5)


@given(seeds)
def test_derivatives_of_a_polynomial_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    coefficients, x = rng.normal(size=5), rng.uniform(-2, 2)
    expected = [np.polynomial.Polynomial(coefficients).deriv(k)(x) for k in range(6)]
    np.testing.assert_allclose(polynomial_derivatives(coefficients, x), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("f", "x", "expected"),
    [
        (lambda x: x**2.0, 0.0, [0, 0, 2]),
        (lambda x: x**2.0, -1.0, [1, -2, 2]),
        (jax.nn.relu, 2.0, [2, 1, 0]),
        (jax.nn.relu, 0.0, [0, 0, 0]),
        (steep_sine, 2.0, [math.sin(2), 40, 40]),
        (reversed_identity, 3.0, [3, -3, -1]),
        (jnp.tan, 0.0, [0, 1, 0]),
        (lambda x: jnp.where(x > 0, jnp.sqrt(x), 0), -1.0, [0, np.nan, np.nan]),
    ],
)
def test_derivatives_are_those_of_nested_grad(f, x, expected):
    def at(x):
        return derivatives(f, x, 2)

    for values in (nested_grad(f, x, 2), at(x), at(int(x)), jax.jit(at)(x), jax.vmap(at)(jnp.array([x]))[0]):
        np.testing.assert_allclose(values, expected, rtol=1e-6)


def test_derivatives_follow_a_python_branch():
    assert derivatives(lambda x: x**3 if x > 0 else -x, 2, 2).tolist() == [8, 12, 12]


def test_derivatives_take_integers_under_jit_and_vmap():
    cubes = jax.jit(jax.vmap(lambda x: derivatives(lambda x: x**3, x, np.int64(1))))(jnp.arange(3))
    assert cubes.tolist() == [[0, 0], [1, 3], [8, 12]]


def test_order_zero_is_the_value():
    assert derivatives(lambda x: 2 * x, 3, 0).tolist() == [6]


def test_derivatives_can_be_differentiated():
    slope = jax.grad(lambda rate: derivatives(lambda x: jnp.exp(rate * x), 0.0, 2)[2])(3.0)
    np.testing.assert_allclose(slope, 6, rtol=1e-6)


@given(st.integers(0, 4), seeds)
def test_taylor_polynomial_of_exp_is_its_series(order, seed):
    rng = np.random.default_rng(seed)
    centre, xs = rng.uniform(-1, 1), rng.uniform(-2, 2, (2, 3))
    expected = sum(np.exp(centre) * (xs - centre) ** k / math.factorial(k) for k in range(order + 1))
    actual = taylor_polynomial(jnp.exp, centre, order)(xs)
    assert actual.shape == xs.shape
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)


def test_taylor_polynomial_has_the_same_derivatives_at_its_centre():
    values = jax.jit(lambda x: derivatives(taylor_polynomial(jnp.log, x, 2), x, 3))(2.0)
    np.testing.assert_allclose(values, [math.log(2), 0.5, -0.25, 0], rtol=1e-5)


def soft_fit(x, rows, targets, xp=jnp):
    return xp.logaddexp(0, rows @ x - targets).sum() + x @ x / 2


@jax.jit
def minimise_soft_fit(start, rows, targets):
    return newton_minimise(lambda x: soft_fit(x, rows, targets), start)


@given(seeds)
def test_newton_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    start, rows, targets = 10 * rng.normal(size=3), rng.normal(size=(8, 3)), rng.normal(size=8)
    expected = scipy.optimize.minimize(soft_fit, start, (rows, targets, np), jac="3-point", tol=1e-10).x
    np.testing.assert_allclose(minimise_soft_fit(start, rows, targets), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("f", "start", "expected"),
    [
        pytest.param(lambda x: (x[0] ** 2 - 1) ** 2 + x[1] ** 2, [0.1, 1], [1, 0], id="near a saddle"),
        pytest.param(lambda x: jnp.sqrt(1 + x @ x), [5], [0], id="a full step overshoots"),
        pytest.param(lambda x: (x - jnp.log(x)).sum(), [10], [1], id="a full step leaves the domain"),
        pytest.param(lambda x: jnp.logaddexp(x, -x).sum(), [200], [0], id="no curvature"),
        pytest.param(lambda x: (x[0] - 1) ** 2, [0, 7], [1, 7], id="an unused coordinate"),
        pytest.param(lambda x: 0 * x.sum(), [3], [3], id="flat"),
        pytest.param(jnp.linalg.norm, [0, 0], [np.nan, np.nan], id="a NaN gradient"),
    ],
)
def test_newton_where_the_plain_method_fails(f, start, expected):
    np.testing.assert_allclose(newton_minimise(f, start), expected, atol=1e-5)


def test_newton_works_under_vmap_and_grad():
    def minimum(target):
        return newton_minimise(lambda x: (jnp.exp(x) - target * x).sum(), jnp.zeros(2))[0]

    targets = jnp.array([0.5, 1.0, 4.0])
    values, slopes = jax.jit(jax.vmap(jax.value_and_grad(minimum)))(targets)
    np.testing.assert_allclose(values, np.log(targets), atol=1e-5)
    np.testing.assert_allclose(slopes, 1 / targets, rtol=1e-4)


@pytest.mark.parametrize(
    ("fn", "args", "kind", "cause"),
    [
        (derivatives, (jnp.sin, 1.0, -1), ValueError, "order must be at least 0"),
        (derivatives, (jnp.sin, 1.0, 2.0), TypeError, "order must be one integer"),
        (jax.jit(derivatives, static_argnums=0), (jnp.sin, 1.0, 2), TypeError, "static under jit"),
        (derivatives, (jnp.sin, [1.0, 2.0], 1), ValueError, "Use jax.vmap"),
        (derivatives, (jnp.atleast_1d, 1.0, 0), ValueError, "must return one number"),
        (taylor_polynomial, (jnp.sin, [1.0], 1), ValueError, "one number to differentiate at"),
        (newton_minimise, (jnp.sum, 1.0), ValueError, "Expected a vector"),
        (newton_minimise, (jnp.sum, []), ValueError, "Expected a vector"),
        (newton_minimise, (jnp.sin, [1.0]), ValueError, "must return one number"),
        (newton_minimise, (jnp.sum, [1.0], -1), ValueError, "steps must be at least 0"),
    ],
)
def test_bad_input_is_named(fn, args, kind, cause):
    with pytest.raises(kind, match=cause):
        fn(*args)


@pytest.mark.slow
@pytest.mark.parametrize("h", [1e-2, 1e-4])
def test_finite_differences_fail_even_in_float64(h):
    def nth_derivative(f, n):
        lower = nth_derivative(f, n - 1) if n else None
        return (lambda x: (lower(x + h) - lower(x - h)) / (2 * h)) if n else f

    def hvp(f, x, v):
        return (jax.grad(f)(x + h * v) - jax.grad(f)(x - h * v)) / (2 * h)

    with jax.enable_x64():
        for answer in (nth_derivative, hvp):
            result = check(answer.__name__, answer)
            assert result.status == "failed" and "step of a finite difference" in result.message
