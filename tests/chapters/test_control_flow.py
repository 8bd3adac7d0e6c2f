import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.chapters.control_flow import bounded_while_loop, gradient_descent
from jaxbook.programs import count_traces, measure_jaxpr

counts, seeds = st.integers(0, 40), st.integers(0, 2**32 - 1)
fast_descent = jax.jit(gradient_descent, static_argnames="f")


@given(counts, seeds)
def test_descent_on_the_parabola_follows_its_closed_form(steps, seed):
    rng = np.random.default_rng(seed)
    x0, rate = rng.normal(), rng.uniform(0, 0.9)
    np.testing.assert_allclose(
        fast_descent(x0, steps, rate), 1 + (x0 - 1) * (1 - 2 * rate) ** steps, atol=1e-5
    )


@given(counts, seeds)
def test_descent_on_a_pytree_agrees_with_a_numpy_loop(steps, seed):
    rng = np.random.default_rng(seed)
    w, b = rng.normal(size=3), rng.normal()
    found = fast_descent({"w": w, "b": (b,)}, steps, 0.1, coupled)
    for _ in range(steps):
        w, b = w - 0.2 * (w - b), b - 0.1 * (np.cos(b) - 2 * np.sum(w - b))
    np.testing.assert_allclose([*found["w"], *found["b"]], [*w, b], atol=1e-4)


def coupled(params):
    return jnp.sum((params["w"] - params["b"][0]) ** 2) + jnp.sin(params["b"][0])


def test_the_default_function_takes_any_pytree_and_dtypes_are_kept():
    found = gradient_descent([0, np.zeros((2, 3)), jnp.zeros(2, jnp.float16)], 30, jnp.float32(0.3))
    assert [(leaf.shape, leaf.dtype) for leaf in found] == [((), "f4"), ((2, 3), "f4"), ((2,), "f2")]
    for leaf in found:
        np.testing.assert_allclose(leaf, 1, atol=1e-3)


def test_one_trace_serves_every_count():
    counted = count_traces(gradient_descent)
    fast = jax.jit(counted)
    assert [float(fast(0.0, steps, 0.25)) for steps in (-1, 0, 1, 2)] == [0, 0, 0.5, 0.75]
    assert counted.traces == 1


def test_vmap_gives_each_example_its_own_count():
    found = jax.vmap(gradient_descent, (None, 0, None))(0.0, jnp.arange(3, dtype=jnp.uint8), 0.25)
    assert found.tolist() == [0, 0.5, 0.75]


@pytest.mark.parametrize("steps", [4, np.int64(4), jnp.array(4)], ids=["python", "numpy", "jax"])
def test_reverse_mode_works_on_a_concrete_count(steps):
    slopes = jax.jit(jax.grad(lambda x0, rate: gradient_descent(x0, steps, rate), (0, 1)))(3.0, 0.1)
    np.testing.assert_allclose(slopes, [0.8**4, 2 * -2 * 4 * 0.8**3], rtol=1e-5)


def test_a_traced_count_allows_only_forward_mode():
    np.testing.assert_allclose(jax.jacfwd(fast_descent)(3.0, 4, 0.1), 0.8**4, rtol=1e-5)
    with pytest.raises(ValueError, match="Reverse-mode"):
        jax.grad(fast_descent)(3.0, 4, 0.1)


@pytest.mark.parametrize(
    ("descend", "args", "kind", "cause"),
    [
        (gradient_descent, (0.0, -1, 0.1), ValueError, "at least 0"),
        (gradient_descent, (0.0, 0.3, 30), TypeError, "steps must be one integer"),
        (fast_descent, (0.0, 0.3, 30), TypeError, "steps must be one integer"),
        (fast_descent, (0.0, np.arange(2), 0.1), TypeError, "steps must be one integer"),
        (gradient_descent, (0.0, 3, np.ones(2)), ValueError, "rate must be one number"),
        (gradient_descent, (0.0, 3, 0.1, 2.0), TypeError, "f must be a function"),
        (gradient_descent, (np.ones(2), 3, 0.1, jnp.sin), TypeError, "scalar-output"),
        (gradient_descent, (1j, 3, 0.1), TypeError, "must be real"),
    ],
)
def test_descent_names_bad_input(descend, args, kind, cause):
    with pytest.raises(kind, match=cause):
        descend(*args)


def collatz(state):
    n, taken = state
    return jnp.where(n % 2, 3 * n + 1, n // 2), taken + 1


@given(st.lists(st.integers(1, 100), min_size=3, max_size=3), st.sampled_from([0, 1, 7, 200]))
def test_bounded_loop_agrees_with_python_under_vmap(starts, max_steps):
    found = jax.vmap(lambda n: bounded_while_loop(lambda state: state[0] > 1, collatz, (n, 0), max_steps))
    for n, *result in zip(starts, *found(np.array(starts)), strict=True):
        taken = 0
        while n > 1 and taken < max_steps:
            n, taken = 3 * n + 1 if n % 2 else n // 2, taken + 1
        assert result == [n, taken]


def test_a_step_that_is_not_taken_cannot_spoil_the_gradient():
    def fall(x, scale):
        return bounded_while_loop(lambda x: x > 0, lambda x: scale * jnp.log(x), x, 5)

    xs = jnp.array([-1.0, 0.5, 2.0])
    np.testing.assert_allclose(jax.grad(fall)(0.5, 1.0), 2)
    in_x, in_scale = jax.grad(lambda *args: jax.vmap(fall, (0, None))(*args).sum(), (0, 1))(xs, 1.0)
    np.testing.assert_allclose(in_x, [1, 2, 1 / (2 * np.log(2))], rtol=1e-5)
    np.testing.assert_allclose(in_scale, np.log(0.5) + np.log(np.log(2)) + 1, atol=1e-5)


def test_a_python_integer_is_promoted_as_while_loop_promotes_it():
    loop = (lambda x: x < 2, lambda x: x + 0.75, 0)
    assert bounded_while_loop(*loop, 10) == jax.lax.while_loop(*loop) == 2.25


def test_a_larger_bound_makes_no_longer_a_program():
    def size(bound):
        return measure_jaxpr(lambda x: bounded_while_loop(lambda x: x > 1, jnp.sqrt, x, bound), 9.0).size

    assert size(10_000) == size(3)


@pytest.mark.parametrize(
    ("keep_going", "step", "max_steps", "kind", "cause"),
    [
        (jnp.any, jnp.sin, -1, ValueError, "at least 0"),
        (jnp.any, jnp.sin, 2.5, TypeError, "one integer"),
        (jnp.isfinite, jnp.sin, 3, TypeError, "one boolean"),
        (jnp.sum, jnp.sin, 3, TypeError, "one boolean"),
        (jnp.any, jnp.sum, 3, TypeError, "equal types"),
    ],
)
def test_bounded_loop_names_bad_input(keep_going, step, max_steps, kind, cause):
    with pytest.raises(kind, match=cause):
        bounded_while_loop(keep_going, step, jnp.ones(2), max_steps)


def test_the_bound_must_be_static():
    with pytest.raises(TypeError, match="static under jit"):
        jax.jit(lambda bound: bounded_while_loop(jnp.any, jnp.sin, 1.0, bound))(3)
