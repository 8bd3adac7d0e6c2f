"""`derivatives` at the orders where it may use Taylor mode, against nested grad and closed forms."""

import math
from fractions import Fraction

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jax.scipy.special import erf

from jaxbook.chapters.higher_order_grad import _taylor, derivatives, taylor_polynomial
from jaxbook.programs import measure_jaxpr, record_compilations

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("quick_compilation")]


def nested(f, x, order=4):
    def values(x, f=f):
        found = [f(x)]
        for _ in range(order):
            f = jax.grad(f)
            found.append(f(x))
        return jnp.array(found)

    return values(jnp.asarray(x))


@jax.custom_jvp
def amplified(x):
    return x


amplified.defjvp(lambda primals, tangents: (amplified(primals[0]), 10 * tangents[0]))


@jax.custom_vjp
def reversed_identity(x):
    return x


reversed_identity.defvjp(lambda x: (x, None), lambda _, weight: (-weight,))

WEIGHTS = np.array([[0.5, -1.0], [0.0, 2.0]], np.float32)

TRUSTED = {
    "arithmetic": lambda x: -(2 - x) * (x + 3) / (4 + jnp.square(x)),
    "powers": lambda x: x**5 + x**0 + (x + 3) ** -2,
    "roots": lambda x: jnp.sqrt(x + 2) + jax.lax.rsqrt(3 - x),
    "exp and log": lambda x: jnp.exp(x) + jnp.log(2 + x) + jnp.expm1(2 * x) + jnp.log1p(x / 2),
    "circular": lambda x: jnp.sin(x) + jnp.cos(2 * x) + jnp.tan(x / 2) + jnp.arctan(x),
    "hyperbolic": lambda x: jnp.sinh(x) + jnp.cosh(2 * x) + jnp.tanh(x),
    "steps": lambda x: jax.lax.logistic(x) + erf(x),
    "arrays": lambda x: jnp.exp((x * WEIGHTS).T @ WEIGHTS).reshape(1, 4).squeeze().sum(),
    "broadcast": lambda x: jnp.sin(jnp.full(3, x)).sum(),
    "jitted": jax.jit(lambda x: jnp.exp(x.astype(float) * jnp.arange(3.0).max())),
    "constant": lambda x: 2.0,
    "identity": lambda x: x,
}
UNTRUSTED = {
    "float power": lambda x: x**2.0,
    "relu": lambda x: jax.nn.relu(x) ** 2,
    "custom_jvp": lambda x: amplified(x) ** 2,
    "custom_jvp in jit": jax.jit(lambda x: jnp.exp(amplified(x))),
    "custom_vjp": lambda x: reversed_identity(x) ** 2,
    "where": lambda x: jnp.where(x > 0, jnp.sqrt(x), 0),
    "unused entry": lambda x: jnp.sqrt(jnp.array([x + 2, 0.0])).sum(),
    "cast": lambda x: x * (3 * x).astype(int).astype(float),
    "stop_gradient": lambda x: x * jax.lax.stop_gradient(x),
    "loop": lambda x: jax.lax.fori_loop(0, 2, lambda _, y: x * y, x),
}
POINTS = np.array([-1.0, 0.0, 0.7], np.float32)


@pytest.mark.parametrize("name", [*TRUSTED, *UNTRUSTED])
def test_values_are_those_of_nested_grad(name):
    f = (TRUSTED | UNTRUSTED)[name]
    assert (_taylor.taylor_derivatives(f, jnp.asarray(0.7), 1) is not None) == (name in TRUSTED)
    expected = jax.jit(jax.vmap(lambda x: nested(f, x)))(POINTS)
    np.testing.assert_allclose(
        jax.jit(jax.vmap(lambda x: derivatives(f, x, 4)))(POINTS), expected, rtol=1e-4, atol=1e-5
    )


def test_every_trusted_primitive_is_tested():
    met = {name for f in TRUSTED.values() for name in measure_jaxpr(f, 0.5).primitives}
    assert met >= _taylor._TRUSTED


@pytest.mark.parametrize("f", [jnp.sqrt, jnp.log, lambda x: 1 / x, lambda x: x**2.0])
def test_singular_points_give_what_nested_grad_gives(f):
    np.testing.assert_array_equal(derivatives(f, 0.0, 4), nested(f, 0.0))


def test_a_python_branch_is_followed():
    assert derivatives(lambda x: x**4 if x > 0 else -x, 1, 4).tolist() == [1, 4, 12, 24, 24]


def test_new_constants_need_no_new_program():
    def fourth(rate):
        return derivatives(lambda x: jnp.exp(rate * x), 0.0, 4).tolist()[4]

    assert fourth(2.0) == 16
    with record_compilations() as compiled:
        assert fourth(3.0) == 81
    assert not compiled


def test_a_function_of_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"one number, got shape \(2, 2\)"):
        derivatives(lambda x: x * WEIGHTS, 1.0, 4)


def test_whole_numbers_stay_exact():
    assert derivatives(lambda x: 3 * x**3 - 2 * x**2 + x - 1, 2, 8).tolist() == [17, 29, 32, 18] + [0] * 5


@pytest.mark.parametrize("f", [jnp.tanh, jnp.expm1, jnp.log1p])
def test_values_near_zero_keep_their_digits(f):
    np.testing.assert_allclose(derivatives(lambda x: f(x) ** 2, 1e-6, 4)[:2], [1e-12, 2e-6], rtol=1e-5)


def test_tanh_keeps_its_digits_near_zero_and_is_flat_far_away():
    np.testing.assert_allclose(derivatives(jnp.tanh, 1e-8, 4), [1e-8, 1, -2e-8, -2, 16e-8], rtol=1e-5)
    assert derivatives(jnp.tanh, 200.0, 4).tolist() == [1, 0, 0, 0, 0]


def test_order_eight_agrees_with_cauchys_integral_in_a_small_program():
    z = 0.5 + 0.5 * np.exp(2j * np.pi * np.arange(64) / 64)
    coefficients = np.fft.fft(np.exp(np.sin(z)) / (1 + z**2)).real / 64
    expected = np.array([coefficients[k] * math.factorial(k) / 0.5**k for k in range(9)])
    np.testing.assert_allclose(expected[[4, 6, 8]], [6.58265, 157.535, -14664.87], rtol=1e-5)

    def at(x):
        return derivatives(lambda x: jnp.exp(jnp.sin(x)) / (1 + x**2), x, 8)

    np.testing.assert_allclose(at(0.5), expected, rtol=1e-4)
    with jax.enable_x64():
        np.testing.assert_allclose(at(0.5), expected, rtol=1e-9)
    assert measure_jaxpr(at, 0.5).size < 1000  # Nesting needs over 20,000 operations.


def test_orders_whose_factorials_overflow_float32():
    np.testing.assert_allclose(derivatives(jnp.exp, 0.0, 40), np.ones(41), rtol=1e-4)


def test_the_result_can_be_differentiated():
    def fourth(rate, x):
        return derivatives(lambda x: jnp.expm1(rate * x), x, 4)[4]

    np.testing.assert_allclose(jax.jit(jax.grad(fourth, (0, 1)))(2.0, 0.0), [32, 32], rtol=1e-5)


def sinc(x):
    return jnp.sin(x) / x


def length(x):
    return jnp.linalg.norm(jnp.array([3.0, 4.0]) * x)


def sinc_series(x, order):
    terms = {2 * n: Fraction((-1) ** n, math.factorial(2 * n + 1)) for n in range(40)}
    return [
        float(sum(c * math.perm(n, k) * Fraction(x) ** (n - k) for n, c in terms.items() if n >= k))
        for k in range(order + 1)
    ]


@pytest.mark.parametrize("order", [2, 3, 4])
def test_terms_that_cancel(order):
    np.testing.assert_allclose(derivatives(length, 0.01, order), [0.05, 5, 0, 0, 0][: order + 1], atol=1e-6)
    np.testing.assert_allclose(derivatives(sinc, 0.01, order), sinc_series(0.01, order), rtol=1e-5)


@given(
    st.sampled_from([1e-6, 1e-3, 0.03, 0.3, 2.0]), st.sampled_from([1e-9, 1.0, 1e9]), st.sampled_from([3, 8])
)
def test_cancellation_is_right_or_refused_in_any_units(x, unit, order):
    try:
        values = derivatives(lambda x: sinc(x / unit), x * unit, order)
    except ValueError as error:
        assert "large terms cancel" in str(error) and x < 1
    else:
        np.testing.assert_allclose(values * unit ** np.arange(order + 1.0), sinc_series(x, order), atol=1e-3)


def test_cancellation_under_jit_is_right_or_nan():
    values = jax.jit(lambda x: derivatives(sinc, x, 6))(0.01)
    assert np.isnan(values[4:]).all()
    np.testing.assert_allclose(values[:3], sinc_series(0.01, 2), rtol=1e-2)


@given(st.integers(-21, 21), st.sampled_from([2, 6]))
def test_logarithm_at_any_scale(power, order):
    x = 3 * 10.0**power
    expected = [math.log(x), *(-math.factorial(k - 1) / (-x) ** k for k in range(1, order + 1))]
    np.testing.assert_allclose(derivatives(jnp.log, x, order), expected, rtol=1e-6)


@pytest.mark.parametrize("branch", [lambda x: True, lambda x: x > 0], ids=["plain", "branching"])
def test_a_timestamp_keeps_its_digits(branch):
    def fading(t):
        return jnp.exp(-(t - 1_700_000_000) / 10) if branch(t) else t

    np.testing.assert_allclose(
        derivatives(fading, 1_700_000_010, 2), np.array([1, -0.1, 0.01]) / np.e, rtol=1e-6
    )
    np.testing.assert_allclose(
        taylor_polynomial(fading, 1_700_000_010, 2)(1_700_000_011), 0.905 / np.e, rtol=1e-6
    )


def test_float_powers_and_indexing_at_high_orders():
    expected = [np.prod(2.5 - np.arange(k)) * 1.5 ** (2.5 - k) + 2**1.5 * np.log(2) ** k for k in range(21)]
    values = derivatives(lambda x: jnp.stack([x**2.5, x, 2.0**x])[::2].sum(), 1.5, 20)
    np.testing.assert_allclose(values, expected, rtol=1e-6)


def test_high_orders_answer_from_a_program_that_does_not_grow():
    np.testing.assert_allclose(derivatives(jnp.log, 0.01, 15)[15], math.factorial(14) * 1e30, rtol=1e-12)
    np.testing.assert_allclose(derivatives(jnp.sin, 0.0, 200), np.resize([0, 1, 0, -1], 201), atol=1e-6)
    sizes = {measure_jaxpr(lambda x, n=n: derivatives(TRUSTED["circular"], x, n), 0.5).size for n in (8, 40)}
    assert len(sizes) == 1


@pytest.mark.parametrize(
    ("f", "order", "cause"),
    [(jnp.log, 100, "overflows"), (jnp.sin, 10**9, "at most 200"), (jax.nn.softplus, 40, "is the most")],
)
def test_what_is_out_of_reach_is_refused(f, order, cause):
    with pytest.raises(ValueError, match=cause):
        derivatives(f, 0.01, order)
