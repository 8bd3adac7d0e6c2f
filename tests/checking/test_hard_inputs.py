"""Each sort of hard input refuses the mistake that it is for, and the tool finds the holes without them."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbook import check
from jaxbook.checking import Arg, Case, Exercise, Solution, Values, hard
from jaxbook.checking.masks import may_multiply_by_mask
from tools.find_holes import attack
from tools.gaps import gaps

pytestmark = pytest.mark.usefixtures("quick_compilation")

XS = np.array([0.3, 1.7, 0.9, 2.2, 1.1])
BASE = Case(xs=XS, ys=XS[::-1] + 1)


def exercise(reference, *more, code="", other_way=""):
    return Exercise(
        "f",
        level=1,
        task="Do it.",
        starter="def f(xs, ys): ...",
        hints=["Think."],
        values=[Values(lambda rng: [BASE, *more], reference)],
        solution=Solution(code, "Why.", other_way, "Or."),
    )


def rank(xs, ys):
    return (xs < xs[:, None]).sum(1)


def spread(xs, ys):
    return xs.var()


def last_two(xs, ys):
    return xs[3:].sum()


TRAPS = {
    "ties": (hard.ties(BASE, "xs"), rank, lambda xs, ys: xs.argsort().argsort()),
    "zeros": (hard.zeros(BASE, "xs"), lambda xs, ys: xs.mean(), lambda xs, ys: xs.mean(where=xs != 0)),
    "negatives": (hard.negatives(BASE, "xs"), lambda xs, ys: xs.max(), lambda xs, ys: xs.max(initial=0)),
    "not finite": (
        hard.not_finite(BASE, "xs"),
        lambda xs, ys: xs[::-1],
        lambda xs, ys: jnp.eye(5)[::-1] @ xs,
    ),
    "masked": (hard.masked(BASE, "xs", XS.cumsum() < 3), last_two, lambda xs, ys: xs.sum() - xs[:3].sum()),
    "tiny": (hard.scales(BASE, "xs", power=2), spread, lambda xs, ys: xs.var() + 1e-8),
    "huge": (hard.scales(BASE, "xs", power=1), lambda xs, ys: xs.min(), lambda xs, ys: xs.min(initial=1e4)),
    "parts": (
        hard.scales(BASE, "xs", power=(0, 1)),
        lambda xs, ys: (ys, xs),
        lambda xs, ys: (ys, jnp.round(xs, 5)),
    ),
    "offset": (hard.offset(BASE, "xs"), spread, lambda xs, ys: (xs**2).mean() - xs.mean() ** 2),
    "aliased": (
        hard.aliased(BASE, "ys", "xs"),
        lambda xs, ys: xs + ys,
        lambda xs, ys: xs + ys * (xs is not ys),
    ),
    "sizes": (
        hard.sizes(lambda n: Case(xs=np.arange(1.0, n + 1), ys=XS)),
        lambda xs, ys: xs.sum(),
        lambda xs, ys: xs[:16].sum(),
    ),
}


@pytest.mark.parametrize(("cases", "right", "wrong"), TRAPS.values(), ids=TRAPS)
def test_a_hard_input_refuses_its_mistake_and_not_the_right_answer(cases, right, wrong):
    harder = exercise(right, *cases)
    assert check(exercise(right), wrong).passed
    assert check(harder, wrong).failure.advice.startswith("Here")
    assert check(harder, right).passed


def test_a_product_with_a_mask_fails_although_the_compiler_hides_its_nan():
    gappy = Case(xs=np.where(XS > 1, XS, np.nan), ys=XS)
    task = exercise(lambda xs, ys: np.where(ys > 1, xs, 0), gappy)
    assert check(task, jax.jit(lambda xs, ys: jnp.where(ys > 1, xs, 0))).passed
    assert np.isnan(check(task, jax.jit(lambda xs, ys: (ys > 1) * xs)).failure.actual).any()


MASKS = {
    "product": (lambda x: (x > 0) * x, True),
    "through integers": (lambda x: (x > 0).astype(int).astype(float)[:, None] * x, True),
    "made in a call": (lambda x: jax.jit(lambda x: (x > 0).astype(float))(x) * x, True),
    "used in a branch": (lambda x: jax.lax.cond(x[0] > 0, jnp.multiply, jnp.add, 1.0 * (x > 0), x), True),
    "selection": (lambda x: jnp.where(x > 0, x, 0), False),
    "count": (lambda x: x / (x > 0).sum(), False),
    "branch": (lambda x: jax.lax.cond(x[0] > 0, jnp.sin, jnp.cos, x), False),
    "solver": (lambda x: jnp.linalg.lstsq(jax.jacfwd(jnp.sin)(x), x)[0], False),
}


@pytest.mark.parametrize(("fn", "expected"), MASKS.values(), ids=MASKS)
def test_only_a_mask_that_may_be_a_factor_needs_the_slow_run(fn, expected):
    assert may_multiply_by_mask(jax.make_jaxpr(fn)(XS).jaxpr) == expected


@pytest.mark.parametrize(
    ("case", "cause"),
    [(BASE, "no argument 'zs'"), (Case(zs=np.arange(3)), "no float"), (Case(zs=Arg(XS, XS)), "`Arg`")],
)
def test_an_argument_that_cannot_be_made_hard_is_refused(case, cause):
    with pytest.raises(ValueError, match=cause):
        list(hard.scales(case, "zs", power=1))


@pytest.mark.once
def test_the_tool_finds_holes_until_the_hard_cases_close_them():
    def reference(xs, ys):
        return (xs < xs[:, None]).sum(1) + xs / ys

    code = "def f(xs, ys):\n    return jnp.sum(xs[None] < xs[:, None], axis=1) + xs / ys"
    solutions = {"code": code, "other_way": code}
    holes = [str(mutant) for mutant, _ in attack(exercise(reference, **solutions)).holes]
    assert any("ys + 1e-06" in each for each in holes) and any("abs(xs)" in each for each in holes)
    harder = [
        *hard.scales(BASE, "xs", "ys", power=0),
        *hard.negatives(BASE, "xs"),
        *hard.negatives(BASE, "ys"),
    ]
    report = attack(exercise(reference, *harder, **solutions))
    assert not report.holes and report.mutants > 15


def test_the_tool_lists_the_sorts_of_input_that_no_case_has():
    def lacking(*more):
        code = "def f(xs, ys):\n    return xs + ys"
        return attack(exercise(np.add, *more, code=code, other_way=code), only=()).gaps

    sorts = {"`xs` is tiny", "`ys` holds a zero", "axis 0 of `xs` has length 1", "a length is 257 or more"}
    assert sorts <= set(lacking())
    sized = [Case(xs=np.ones(n), ys=np.ones(n)) for n in (1, 300)]
    assert not sorts & set(lacking(*sized, *hard.scales(BASE, "xs", power=0), *hard.zeros(BASE, "ys")))


def test_an_argument_with_several_sorts_of_container_should_have_the_others():
    cases = [Case(tree=[np.ones((2, 2)), None]), Case(tree={"a": 1.0})]
    assert gaps(cases, []) == ["`tree` holds a tuple", "`tree` holds a named tuple or a registered class"]
    assert gaps(cases[:1], []) == []
