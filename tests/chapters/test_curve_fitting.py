"""`fit`, against SciPy and closed forms."""

import runpy
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit

from jaxbook.chapters.curve_fitting import fit

pytestmark = pytest.mark.once

T = np.linspace(0.5, 10, 12)
NOISE = np.random.default_rng(0).normal(size=12)
Y = 200 * (1 - np.exp(-0.5 * T)) + 5 * NOISE


def saturation(params, t):
    return params[0] * (1 - jnp.exp(-params[1] * t))


def line(params, t):
    return params[0] + params[1] * t


@pytest.fixture
def float64():
    with jax.enable_x64():
        yield


def scipy_fit(**options):
    def model(t, height, rate):
        return height * (1 - np.exp(-rate * t))

    return curve_fit(model, T, Y, [200, 0.5], ftol=1e-15, xtol=1e-15, **options)


def test_agrees_with_scipy_from_near_and_far(float64):
    # From (1, 1), plain Levenberg–Marquardt sends the rate onto a plateau.
    starts = jnp.array([[100, 0.75], [1, 1], [1e4, 1e-3], [0, 0.1], [1e3, 5]])
    result = jax.vmap(lambda start: fit(saturation, T, Y, start))(starts)
    params, covariance = scipy_fit()
    assert result.message == "5 of 5 fits converged."
    assert_allclose(result.params, np.tile(params, (5, 1)), rtol=1e-7)
    assert_allclose(result.params, np.tile(result.params[0], (5, 1)), rtol=1e-12)
    assert_allclose(result.covariance[1], covariance, rtol=1e-5)
    assert_allclose(result.std_errors[1] ** 2, np.diag(covariance), rtol=1e-5)
    assert_allclose(result.sum_of_squares, np.sum((saturation(params, T) - Y) ** 2))


def test_float32_with_a_pytree_and_known_noise():
    sigma = np.linspace(1, 8, 12)
    result = fit(
        lambda p, x: saturation([p["height"], p["rates"][0]], x["t"]),
        {"t": T.reshape(3, 4)},
        Y.reshape(3, 4),
        {"height": 100, "rates": np.ones(1)},
        sigma=sigma.reshape(3, 4),
    )
    params, covariance = scipy_fit(sigma=sigma, absolute_sigma=True)
    assert result.converged and result.params["rates"].dtype == np.float32
    assert_allclose([result.params["height"], *result.params["rates"]], params, rtol=1e-5)
    assert_allclose(
        [result.std_errors["height"], *result.std_errors["rates"]], np.diag(covariance) ** 0.5, rtol=1e-4
    )


def test_integers_do_not_overflow_and_can_still_index():
    x = {"t": np.arange(0, 2001, 200), "group": np.arange(11) % 2}
    y = 1 + x["group"] + 2e-9 * x["t"] ** 3.0
    result = fit(lambda p, x: p[x["group"]] + p[2] * x["t"] ** 3, x, y, [0, 0, 1e-9])
    assert_allclose(result.params, [1, 2, 2e-9], rtol=1e-5)


def test_units_do_not_matter_and_exact_data_converge(float64):
    solve = jax.jit(lambda t, y, start: fit(saturation, t, y, start))
    plain = solve(T, Y, np.array([100, 1.0]))
    scaled = solve(1e12 * T, 1e-30 * Y, np.array([1e-28, 1e-12]))
    assert_allclose(scaled.params * np.array([1e30, 1e12]), plain.params, rtol=1e-12)
    assert_allclose(scaled.std_errors * np.array([1e30, 1e12]), plain.std_errors, rtol=1e-10)
    for start in ([3, 0.2], [1, 1.0]):
        exact = solve(T, 3 * (1 - np.exp(-0.2 * T)), np.array(start))
        assert exact.converged
        assert_allclose(exact.params, [3, 0.2], rtol=1e-13)


def test_a_badly_conditioned_polynomial_keeps_its_digits(float64):
    years = 1980 + T
    result = fit(jnp.polyval, years, Y, np.zeros(3))
    assert result.converged
    assert_allclose(result.params, np.polynomial.Polynomial.fit(years, Y, 2).convert().coef[::-1], rtol=1e-8)


def test_gradients_match_differences_of_whole_fits(float64):
    def summary(y, delay):
        result = fit(lambda p, t: saturation(p, t - delay), T, y, [100.0, 1.0])
        return result.params[1] + result.std_errors[1]

    by_y, by_delay = jax.jit(jax.grad(summary, (0, 1)))(Y, 0.1)
    summary, h = jax.jit(summary), 1e-5
    assert_allclose(
        by_y @ NOISE, (summary(Y + h * NOISE, 0.1) - summary(Y - h * NOISE, 0.1)) / (2 * h), rtol=1e-6
    )
    assert_allclose(by_delay, (summary(Y, 0.1 + h) - summary(Y, 0.1 - h)) / (2 * h), rtol=1e-6)


@pytest.mark.parametrize(
    ("model", "start", "options", "cause"),
    [
        (saturation, [1.0, 1.0], {"max_steps": 3}, "ran out of steps"),
        (lambda p, t: jnp.log(p[0] * t), [-1.0], {}, "NaN or overflow"),
        (line, [1.0, 1.0, 1.0], {}, "do not determine"),
        (lambda p, t: -jnp.abs(p[0] - 1) * t, [3.0], {}, "no step helps"),
    ],
)
def test_a_failed_run_says_so(model, start, options, cause):
    result = fit(model, T, Y, start, **options)
    assert not result.converged and np.isnan(result.std_errors).all()
    assert "did not converge" in repr(result) and cause in result.message
    assert result.steps <= options.get("max_steps", 1000)


def test_each_run_of_a_batch_has_its_own_verdict():
    ys = np.stack(
        [Y, np.where(T > 5, np.nan, Y), np.full(12, 7.0) + (T < 1)]
    )  # The last has its minimum at rate ∞.
    result = jax.vmap(lambda y: fit(saturation, T, y, [100.0, 1.0]))(ys)
    assert result.converged.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"y": Y[:-1]}, ValueError, r"has shape \(12,\), but y has shape \(11,\)"),
        ({"y": Y[:, None]}, ValueError, r"y has shape \(12, 1\)"),
        (
            {"y": np.where(T > 9, np.nan, Y)},
            ValueError,
            r"y is NaN or infinite in 2 of 12 places, the first at \[10\]",
        ),
        ({"y": np.ma.masked_greater(Y, 190)}, ValueError, "y has masked values"),
        ({"y": Y + 1j}, TypeError, "y must be real"),
        ({"y": ["1", "2"]}, TypeError, "y must hold numbers"),
        ({"y": [[1], [2, 3]]}, ValueError, "rows differ in length"),
        ({"x": {"t": [1.0, np.inf]}}, ValueError, r"x\['t'\]\[1\] is NaN or infinite"),
        ({"x": T[:2], "y": Y[:2]}, ValueError, "2 values, too few for 2 parameters"),
        ({"start": [np.nan, 1]}, ValueError, "start is NaN"),
        ({"start": [1.0]}, ValueError, "reads a parameter that start does not have: index 1"),
        ({"start": {}}, ValueError, "no parameters"),
        ({"sigma": np.ones(3)}, ValueError, "sigma must be one number or have the shape"),
        ({"sigma": 0}, ValueError, "sigma must be positive"),
        ({"max_steps": 0}, ValueError, "max_steps must be at least 1"),
        ({"model": T}, TypeError, "model must be a function"),
        ({"model": lambda p, t: (t, t)}, TypeError, "one real array"),
    ],
)
def test_bad_input_is_named(changes, kind, words):
    with pytest.raises(kind, match=words):
        fit(**{"model": line, "x": T, "y": Y, "start": [0.0, 0.0], **changes})


def test_the_benchmark_reads_a_problem_in_nists_format(tmp_path):
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "benchmark_fitting.py"))
    path = tmp_path / "Made.dat"
    path.write_text(
        "Data: 1 Response\n  log[y] = b1*exp[-x1]\n    + x2**b2  +  e\n\n"
        " b1 = 1 2 3.0E+00 0.1\n b2 = 4 5 2 0.2\n"
        "Data:  y  x1  x2\n 1 0 2\n 1 0 3\n"
    )
    problem = tool["read"](path)
    assert problem.model(problem.params, problem.x, np).tolist() == [7, 12]
    assert (problem.y.tolist(), problem.starts.tolist()) == ([0, 0], [[1, 4], [2, 5]])
    assert tool["digits"]([3, 2.002], problem.params) == pytest.approx(3)
    assert tool["digits"]([3, np.nan], problem.params) == 0
    path.write_text(path.read_text().replace("exp[", "print["))
    with pytest.raises(ValueError, match="cannot read 'print"):
        tool["read"](path)
