import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from jaxbook.chapters.custom_derivatives import checkpointed_scan, fixed_point, saved_bytes, wrong_slopes
from jaxbook.programs import measure_jaxpr, scratch_bytes

pytestmark = pytest.mark.once


def linear_point(matrix, b):
    return fixed_point(lambda x: jnp.dot(matrix, x, precision="highest") + b, jnp.zeros_like(b))


def contraction(size, radius):
    matrix = np.random.default_rng(size).normal(size=(size, size))
    return radius * matrix / np.abs(np.linalg.eigvals(matrix)).max()


@pytest.mark.parametrize("mode", [jax.jacfwd, jax.jacrev])
def test_a_linear_fixed_point_and_its_jacobian_agree_with_the_inverse(mode):
    matrix, b = contraction(5, 0.9), np.arange(5.0)
    inverse = np.linalg.inv(np.eye(5) - matrix)
    jacobian, x = jax.jit(mode(lambda b: (linear_point(matrix, b),) * 2, has_aux=True))(b)
    np.testing.assert_allclose(x, inverse @ b, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(jacobian, inverse, rtol=1e-4, atol=1e-4)


def test_the_tolerance_follows_the_scale_of_values_and_of_cotangents():
    def point(b, weight):
        return weight * fixed_point(lambda x: 0.9 * x + b, 0.0)

    scales = jnp.array([1e-12, 1.0, 1e12])
    values, slopes = jax.jit(jax.vmap(jax.value_and_grad(point)))(scales, 1 / scales)
    np.testing.assert_allclose(values, 10, rtol=1e-4)
    np.testing.assert_allclose(slopes, 10 / scales, rtol=1e-4)


def test_a_pytree_has_second_derivatives_and_none_for_its_start():
    def root(a, guess):
        def step(state):
            return {"x": (state["x"] + a / state["x"]) / 2, "copies": (jnp.full(2, state["x"]),)}

        return fixed_point(step, {"x": guess, "copies": (np.zeros(2, int),)})["copies"][0][1]

    second, by_start = jax.jit(jax.grad(jax.grad(root), (0, 1)))(4.0, 1.0)
    np.testing.assert_allclose([second, by_start], [-1 / 32, 0], atol=1e-6)


def test_an_iteration_that_rounding_keeps_circling_settles():
    rates = -jnp.linspace(0.9, 0.995, 20)
    found = jax.vmap(lambda rate: fixed_point(lambda x: 1 + rate * x, 0.0))(rates)
    np.testing.assert_allclose(found, 1 / (1 - rates), rtol=1e-4)


def test_a_fixed_point_at_zero_is_reached():
    assert abs(fixed_point(lambda x: 0.99 * x, 1.0, max_steps=3000)) < 1e-9


def test_each_example_that_does_not_settle_is_nan():
    rates = jnp.array([0.5, 1.0, -1.0, 2.0, 0.9999, jnp.nan])
    found = jax.vmap(lambda rate: fixed_point(lambda x: rate * x + 1, 0.0, max_steps=500))(rates)
    np.testing.assert_allclose(found, [2] + [np.nan] * 5, rtol=1e-5)


def test_a_repelling_fixed_point_has_a_nan_derivative():
    value, slope = jax.value_and_grad(lambda b: fixed_point(lambda x: 2 * x - b, 1.0))(1.0)
    assert value == 1 and np.isnan(slope)


def test_a_loose_tolerance_stops_early_and_float64_goes_further():
    assert fixed_point(lambda x: x / 2 + 1, 0.0, rtol=0.1) == 1.875
    with jax.enable_x64():
        np.testing.assert_allclose(fixed_point(jnp.cos, 1.0), 0.7390851332151607, rtol=1e-14)


def test_the_memory_of_a_fixed_point_does_not_depend_on_its_steps():
    def saved(max_steps):
        return saved_bytes(
            lambda b: fixed_point(lambda x: jnp.cos(x) + b, b, max_steps=max_steps), jnp.ones(9)
        )

    assert saved(10) == saved(10_000) < 1000


@pytest.mark.parametrize(
    ("step", "start", "options", "kind", "message"),
    [
        (jnp.sum, np.ones(2), {}, ValueError, r"shapes of start, \(2,\), but it returned \(\)"),
        (list, (1.0, 2.0), {}, ValueError, "structure"),
        (jnp.cos, {}, {}, ValueError, "at least one number"),
        (jnp.cos, 1j, {}, TypeError, "must be real"),
        (jnp.cos, 1.0, {"rtol": -1.0}, ValueError, "rtol"),
        (jnp.cos, 1.0, {"max_steps": 0}, ValueError, "max_steps"),
    ],
)
def test_fixed_point_refuses_bad_input(step, start, options, kind, message):
    with pytest.raises(kind, match=message):
        fixed_point(step, start, **options)


def with_backward_rule(fn, backward):
    ruled = jax.custom_vjp(fn)
    ruled.defvjp(lambda x: (fn(x), x), lambda x, weight: (backward(x, weight),))
    return ruled


def test_right_derivatives_pass_among_leaves_that_are_not_floats():
    def fn(params, count, mode, key):
        assert mode == "sum"
        noise = jax.random.normal(key)
        return {"y": jnp.tanh(params["w"] @ params["x"]) ** count + noise, "n": count}, 1e9 + params[
            "x"
        ].sum()

    params = {"w": np.arange(6.0).reshape(2, 3) / 9, "x": jnp.array([1e-9, -2.0, 3.0])}
    assert wrong_slopes(fn, params, 2, "sum", jax.random.key(0)) == []
    assert jnp.ones(1).dtype == jnp.float32


def test_wrong_entries_are_named_worst_first():
    matrix = np.array([[1.0, 2.0], [5.0, 4.0]])
    faulty = with_backward_rule(
        lambda x: matrix @ x, lambda x, weight: weight @ (matrix + [[0, 0.01], [3, 0]])
    )
    found = wrong_slopes(lambda p: {"y": faulty(p["x"])}, {"x": jnp.ones(2)})
    assert [slope[:2] for slope in found] == [
        ("result['y'][1]", "args[0]['x'][0]"),
        ("result['y'][0]", "args[0]['x'][1]"),
    ]
    np.testing.assert_allclose([slope[2:] for slope in found], [[8, 5], [2.01, 2]], rtol=1e-6)


@pytest.mark.parametrize(
    "backward", [lambda x, w: jnp.cos(x), lambda x, w: jnp.abs(w) * jnp.cos(x), lambda x, w: w * jnp.nan]
)
def test_a_rule_that_mistreats_its_cotangent_or_gives_nan_is_found(backward):
    (found,) = wrong_slopes(with_backward_rule(jnp.sin, backward), 1.0)
    assert found.differences == pytest.approx(np.cos(1))


def test_an_iterative_solver_passes():
    assert wrong_slopes(linear_point, contraction(3, 0.95), jnp.arange(3.0)) == []


def test_a_function_with_numpy_constants_can_be_checked_after_running_in_float32():
    indices, weights = np.array([0, 2]), np.array([1.5, 2.5])
    fn = jax.jit(lambda x: jnp.sin(x.at[indices].add(weights * x[indices])).sum())
    jax.grad(fn)(jnp.ones(3))
    assert wrong_slopes(fn, jnp.ones(3)) == []
    assert fn(jnp.ones(3)).dtype == jax.grad(fn)(jnp.ones(3)).dtype == jnp.float32


@pytest.mark.parametrize(
    ("fn", "x", "options", "kind", "message"),
    [
        (jnp.sin, 1, {}, ValueError, "no float in args"),
        (jnp.argmax, np.ones(2), {}, ValueError, "no float in result"),
        (jnp.abs, 1j, {}, TypeError, "complex"),
        (jnp.sqrt, 0.0, {}, ValueError, r"not finite within 2e-05 of args\[0\] = 0"),
        (jnp.float32, 1.0, {}, TypeError, "returned float32"),
        (jnp.sin, 1.0, {"step": 0}, ValueError, "step must be positive"),
    ],
)
def test_wrong_slopes_refuses_what_it_cannot_check(fn, x, options, kind, message):
    with pytest.raises(kind, match=message):
        wrong_slopes(fn, x, **options)


def test_wrong_slopes_refuses_a_tracer():
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(lambda x: wrong_slopes(jnp.sin, x))(1.0)


def test_saved_bytes_counts_only_what_a_slope_needs():
    x = jax.ShapeDtypeStruct((10**9,), jnp.float32)
    assert saved_bytes(jnp.add, x, x) == 0
    assert saved_bytes(jnp.multiply, x, x) == 8 * 10**9


@pytest.mark.parametrize(("steps", "chunk_size"), [(0, None), (1, None), (11, None), (6, 3), (3, 5)])
def test_checkpointed_scan_agrees_with_scan_in_value_and_gradient(steps, chunk_size):
    def run(scan, rate, xs):
        def step(carry, x):
            carry = jnp.sin(rate * carry + x["push"].sum()) * x["sign"]
            return carry, {"both": jnp.stack([carry, carry**2])}

        carry, ys = scan(step, 0.5, {"push": xs, "sign": 1 - 2 * (jnp.arange(steps) % 2)})
        return carry + ys["both"].sum(), ys

    def results(scan):
        both = jax.value_and_grad(lambda *args: run(scan, *args), (0, 1), has_aux=True)
        return jax.jit(both)(0.7, np.random.default_rng(0).normal(size=(steps, 2)))

    found = results(lambda *args: checkpointed_scan(*args, chunk_size=chunk_size))
    jax.tree.map(
        lambda a, b: np.testing.assert_allclose(a, b, atol=1e-5, strict=True), found, results(lax.scan)
    )


def test_checkpointed_scan_trades_one_more_pass_for_memory():
    def gradient(scan):
        return jax.grad(lambda x: scan(lambda x, _: (jnp.sin(x), None), x, length=10_007)[0].sum())

    x = jax.ShapeDtypeStruct((1000,), jnp.float32)
    assert scratch_bytes(gradient(checkpointed_scan), x) < scratch_bytes(gradient(lax.scan), x) / 20
    assert measure_jaxpr(gradient(checkpointed_scan), x).loop_steps == pytest.approx(3 * 10_007, rel=0.01)


@pytest.mark.parametrize(
    ("xs", "options", "message"),
    [
        (None, {}, "one number of steps"),
        (1.0, {}, "one number of steps"),
        ((np.ones(2), np.ones(3)), {}, r"\[\(2,\), \(3,\)\]"),
        (np.ones(2), {"length": 3}, "length=3"),
        (np.ones(2), {"chunk_size": 0}, "chunk_size"),
    ],
)
def test_checkpointed_scan_refuses_bad_input(xs, options, message):
    with pytest.raises(ValueError, match=message):
        checkpointed_scan(lambda carry, x: (carry, x), 0.0, xs, **options)
