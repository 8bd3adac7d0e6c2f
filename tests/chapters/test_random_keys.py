import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from jaxbook import check, exercises, solution
from jaxbook.chapters.random_keys import _statistics, monte_carlo, split_like
from jaxbook.chapters.random_keys._statistics import (
    FALSE_ALARM,
    KEYS,
    Draw,
    Experiment,
    Sample,
    require_draws,
    surprising,
)
from jaxbook.checking import BrokenRule
from jaxbook.checking.snippets import define
from jaxbook.programs import measure_jaxpr

pytestmark = pytest.mark.once

seeds = st.integers(0, 2**31 - 1)


def trials(simulate, key, n):
    return jax.jit(jax.vmap(lambda i: simulate(jax.random.fold_in(key, i))))(jnp.arange(n))


@settings(max_examples=4)
@given(st.integers(2, 60), st.integers(1, 70), seeds)
def test_agrees_with_scipy_whatever_the_batch_size(n, batch_size, seed):
    def simulate(key):
        x = jax.random.uniform(key, (2,))
        return {"pair": x, "others": (x[0] < 0.5, (100 * x[1]).astype(jnp.int8))}

    key = jax.random.key(seed)
    found = monte_carlo(simulate, key, n, batch_size=batch_size)
    values = jax.tree.map(lambda leaf: np.asarray(leaf, float), trials(simulate, key, n))
    for summary, result in [(np.mean, found.mean), (stats.sem, found.standard_error)]:
        jax.tree.map(
            lambda x, y, f=summary: np.testing.assert_allclose(y, f(x, axis=0), atol=1e-5, rtol=1e-5),
            values,
            result,
        )


def test_error_bars_cover_a_known_chance_as_often_as_they_claim():
    def study(key):
        return monte_carlo(lambda key: jax.random.exponential(key, (4,)).sum() > 4, key, 1000, batch_size=300)

    means, errors = jax.jit(jax.vmap(study))(jax.random.split(jax.random.key(0), 1000))
    assert 0.93 < np.mean(abs(means - stats.gamma(4).sf(4)) < 1.96 * errors) < 0.97


def test_a_small_spread_survives_a_large_mean():
    mean, error = monte_carlo(
        lambda key: 1e4 + jax.random.normal(key), jax.random.key(0), 100_000, batch_size=999
    )
    assert abs(mean - 1e4) < 0.02
    np.testing.assert_allclose(error, 100_000**-0.5, rtol=0.01)


def test_gradient_passes_through_the_draws():
    def mean_square(scale):
        return monte_carlo(
            lambda key: (scale * jax.random.normal(key)) ** 2, jax.random.key(0), 2500, batch_size=1000
        ).mean

    value, slope = jax.value_and_grad(mean_square)(3.0)
    np.testing.assert_allclose(slope, 2 * value / 3, rtol=1e-5)


def test_a_constant_result_has_no_error_and_a_finite_gradient():
    def run(x):
        return monte_carlo(lambda key: 2 * x, jax.random.key(0), 10, batch_size=4)

    assert run(1.5) == (3, 0)
    np.testing.assert_allclose(jax.grad(lambda x: run(x).mean)(1.5), 2, rtol=1e-6)


def test_a_result_with_no_spread_leaves_the_other_gradients_alone():
    def run(scale):
        return monte_carlo(
            lambda key: scale * jnp.arange(2.0) * jax.random.normal(key), jax.random.key(0), 100
        )

    np.testing.assert_allclose(jax.jacrev(run)(2.0), np.array(run(2.0)) / 2, rtol=1e-4)


def test_an_infinite_result_gives_an_infinite_mean():
    def simulate(key):
        return jnp.where(jax.random.uniform(key) < 0.2, jnp.array([jnp.inf, -jnp.inf]), 1)

    assert monte_carlo(simulate, jax.random.key(0), 50, batch_size=4).mean.tolist() == [np.inf, -np.inf]


@pytest.mark.parametrize("transform", [lambda f: f, jax.grad])
def test_memory_is_set_by_the_batch(transform):
    def mean(scale):
        return monte_carlo(lambda key: jnp.sin(scale * jax.random.normal(key)), jax.random.key(0), 10**8).mean

    assert math.prod(measure_jaxpr(transform(mean), 1.0).largest) <= 20_000


def test_legacy_keys_give_the_same_numbers():
    typed, legacy = jax.random.key(3), jax.random.PRNGKey(3)
    assert monte_carlo(jax.random.uniform, typed, 5) == monte_carlo(jax.random.uniform, legacy, 5)
    assert jax.random.wrap_key_data(split_like(legacy, [0, 0])[1]) == split_like(typed, [0, 0])[1]


trees = st.recursive(
    st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=4,
)


@given(trees, seeds)
def test_each_leaf_gets_a_key_of_its_own(tree, seed):
    key = jax.random.key(seed)
    keys = split_like(key, tree)
    assert jax.tree.structure(keys) == jax.tree.structure(tree)
    distinct = {tuple(jax.random.key_data(each).tolist()) for each in [key, *jax.tree.leaves(keys)]}
    assert len(distinct) == len(jax.tree.leaves(tree)) + 1


def test_helpers_satisfy_the_reuse_checker_under_jit_and_vmap():
    def both(key):
        keys = split_like(key, {"a": 0, "b": 0})
        return jax.random.normal(keys["a"]) + monte_carlo(jax.random.normal, keys["b"], 10, batch_size=4).mean

    with jax.debug_key_reuse(True):
        assert jax.eval_shape(jax.jit(jax.vmap(both)), jax.random.split(jax.random.key(0), 3)).shape == (3,)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda key: split_like(0, [1]), TypeError, "Make one with"),
        (lambda key: split_like(jax.random.split(key), [1]), ValueError, "one key"),
        (lambda key: monte_carlo(jax.random.normal, jnp.ones(2), 5), TypeError, "Expected a key"),
        (lambda key: monte_carlo(jax.random.normal, key, 1), ValueError, "at least 2"),
        (lambda key: monte_carlo(jax.random.normal, key, 1e6), TypeError, "one integer"),
        (
            lambda key: monte_carlo(jax.random.normal, key, 5, batch_size=0),
            ValueError,
            "batch_size must be at least 1",
        ),
        (lambda key: jax.jit(lambda n: monte_carlo(jax.random.normal, key, n))(5), TypeError, "static"),
        (lambda key: monte_carlo(lambda key: key, key, 5), TypeError, "real numbers"),
        (lambda key: monte_carlo(lambda key: 1j, key, 5), TypeError, "real numbers"),
    ],
)
def test_bad_input_is_named(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(jax.random.key(0))


@given(st.floats(1e-7, 0.999))
def test_the_refused_counts_have_no_more_than_the_stated_chance(chance):
    counts = np.arange(KEYS + 1)
    refused = surprising(counts, KEYS, chance)
    assert 0 < stats.binom(KEYS, chance).pmf(counts[refused]).sum() <= FALSE_ALARM


def judge(values, distribution):
    draws = [Draw(f"x{i}", column, distribution) for i, column in enumerate(values.T)]
    require_draws(Sample("`f`", {}, np.arange(KEYS), values), draws, "", lambda i, j: "")


@given(seeds, st.sampled_from([stats.norm(), stats.expon(3, 5), stats.randint(1, 7), stats.bernoulli(0.3)]))
def test_scipys_own_draws_pass(seed, distribution):
    judge(distribution.rvs((KEYS, 4), random_state=seed), distribution)


@given(seeds)
def test_a_slight_fault_is_found(seed):
    z = np.random.default_rng(seed).normal(size=(KEYS, 2))
    with pytest.raises(BrokenRule, match="standard deviation 1.1"):
        judge(1.15 * z, stats.norm())
    with pytest.raises(BrokenRule, match="not independent"):
        judge(z @ np.array([[1, 0.2], [0, math.sqrt(0.96)]]), stats.norm())


def test_one_infinity_from_the_log_of_zero_is_forgiven_but_many_are_not():
    values = np.random.default_rng(0).exponential(size=(KEYS, 2))
    values[0] = np.inf
    judge(values, stats.expon())
    values[:20] = np.inf
    with pytest.raises(BrokenRule, match="was inf"):
        judge(values, stats.expon())


@pytest.mark.parametrize(("backend", "unoptimised"), [("cpu", True), ("gpu", False)])
def test_only_the_cpu_is_asked_for_unoptimised_code(backend, unoptimised, monkeypatch):
    experiment = Experiment("f", jax.random.bits, np.random.default_rng(0))
    monkeypatch.setattr(jax, "default_backend", lambda: backend)
    monkeypatch.setattr(jax, "jit", lambda fn, compiler_options: compiler_options)
    assert bool(experiment._jit()) == unoptimised


def test_feedback_names_a_key_that_repeats_the_result():
    sample = Experiment("f", jax.random.bits, np.random.default_rng(5)).run()
    assert f"jax.random.key({sample.seeds[9]})" in sample.example(9)
    assert jax.random.bits(jax.random.key(sample.seeds[9])) == sample.results[9]


@pytest.mark.parametrize(
    "draw",
    [
        lambda key: jax.random.gamma(key, 1.0),
        lambda key: jax.random.randint(key, (), 0, 10),
        lambda key: jax.random.choice(key, 10, (2,), replace=False),
        lambda key: jax.lax.scan(lambda carry, _: (carry, None), jax.random.normal(key), length=0)[0],
        lambda key: jax.lax.fori_loop(0, 2, lambda i, x: x.astype(float) + 1, 0.0),
    ],
)
def test_one_use_allows_samplers_that_split_and_loops_that_must_be_compiled(draw):
    Experiment("f", draw, np.random.default_rng(0)).require_one_use()


def test_a_right_answer_passes_with_the_reuse_checker_on():
    with jax.debug_key_reuse(True):
        result = check("late_arrivals", define(solution("late_arrivals").code, "late_arrivals"))
    assert result.passed, result.message


@pytest.mark.slow
@pytest.mark.parametrize("exercise", exercises("random_keys"), ids=lambda exercise: exercise.name)
def test_solutions_pass_under_other_seeds_within_the_budget_of_tests(exercise, monkeypatch):
    made = []

    def counted(counts, total, chances):
        made.append(np.size(counts))
        return surprising(counts, total, chances)

    monkeypatch.setattr(_statistics, "surprising", counted)
    for seed, code in enumerate([exercise.solution.code, exercise.solution.other_way], start=1):
        made.clear()
        exercise.techniques[0].test(define(code, exercise.name), np.random.default_rng(seed))
        assert 0 < sum(made) * FALSE_ALARM < 1e-7
