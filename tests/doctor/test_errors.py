"""Explanations of exceptions, from the exception alone, as `check` and the notebook hook have it."""

import itertools
import linecache
import math
import re
import warnings
from collections import namedtuple
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import grad, jit, lax, vmap
from jax.experimental import sparse

from jaxbook import check, diagnose
from jaxbook.checking.snippets import complete, define
from jaxbook.doctor import KINDS, explain, explain_error, explaining
from jaxbook.removed_names import REMOVALS

PRELUDE = dict(jax=jax, jnp=jnp, np=np, math=math, lax=lax, jit=jit, grad=grad, vmap=vmap, partial=partial)
PRELUDE |= dict(dataclass=dataclass, namedtuple=namedtuple, __name__=__name__)
SPELLINGS = re.findall(
    r"^== ([\w-]+): ([^\n]*)\n(.*?)(?=^==|\Z)",
    Path(__file__).with_name("spellings.txt").read_text(),
    re.S | re.M,
)
each_spelling = pytest.mark.parametrize(
    ("kind", "words", "code"), SPELLINGS, ids=[f"{kind}-{at}" for at, (kind, _, _) in enumerate(SPELLINGS)]
)
cells = itertools.count()


@pytest.fixture(autouse=True)
def explainers_may_not_fail(monkeypatch):
    monkeypatch.setattr(explaining, "suppress", lambda _: warnings.catch_warnings())


def run(code, source=True):
    """Run code as a notebook runs a cell: its source is in `linecache`, and in no file."""
    name, x = f"<cell {next(cells)}>", jnp.arange(4.0)
    if source:
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    values = {"x": x, "key": jax.random.key(0), "params": {"w": x}, "M": sparse.BCOO.fromdense(jnp.eye(4))}
    exec(compile(code, name, "exec"), PRELUDE | values)


def raised_by(code, source=True):
    with pytest.raises(Exception) as caught, warnings.catch_warnings(action="ignore"):
        run(code, source)
    return caught.value


@each_spelling
def test_names_the_mistake_and_its_line(kind, words, code):
    found = explain_error(raised_by(code))
    said = f"{found.message} {found.fix}"
    assert (found.kind, found.line) == (kind, code[: code.index("#!")].count("\n") + 1), said
    assert words in said
    assert kind == "other" or not re.search(r"Tracer|0x|\.py\b|<class", said)


@each_spelling
def test_says_something_without_source(kind, words, code):
    found = explain_error(raised_by(code, source=False))
    assert found.message and found.fix and found.file.startswith("<cell")
    assert kind != "other" or found.kind == "other"


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("item-assignment", "x[0] = 1"),
        ("traced-branch", "jit(lambda a: a or 1)(1)"),
        ("traced-shape", "jit(lambda n: range(n))(1)"),
        ("numpy-on-tracer", "jit(lambda n: [1, 2][n])(1)"),
        ("boolean-mask", "jit(lambda x: jnp.unique(x))(x)"),
        ("carry-mismatch", "lax.scan(lambda c, a: (x, a), 0.0, x)"),
        ("removed-api", "jnp.clip(x, a_min=0)"),
    ],
)
def test_knows_the_kind_without_source(kind, code):
    assert explain(raised_by(code, source=False)).kind == kind


@pytest.mark.parametrize("row", REMOVALS, ids=lambda row: row.name)
def test_each_removed_name_is_recognised_and_its_replacement_runs(row):
    found = explain(raised_by(row.before))
    assert found.kind == "removed-api" and found.line == 1
    with warnings.catch_warnings(action="error"):
        run(row.after)


def test_a_function_passed_whole_is_blamed_where_it_was_transformed():
    def scale(a, factor):
        return a * factor

    batched = vmap(scale)
    (found,) = diagnose(batched, jnp.ones(3), 2.0).findings
    assert linecache.getline(found.file, found.line).strip() == "batched = vmap(scale)"
    assert "`factor`" in found.message and "in_axes=(0, None)" in found.fix


def test_a_transformation_is_followed_through_assignments():
    def product(a, b):
        return a * b

    inner = vmap(product, in_axes=(0, 0))
    outer = vmap(inner, in_axes=(0, None))
    blamed = [diagnose(outer, a, jnp.ones(3)).findings[0] for a in (jnp.ones((2, 4)), 1.0)]
    assert [linecache.getline(each.file, each.line).split()[0] for each in blamed] == ["inner", "outer"]


def test_the_odd_branch_of_many_is_blamed():
    def total(x):
        return x.sum()

    (found,) = diagnose(lambda x: lax.switch(0, [jnp.sin, total, jnp.cos], x), jnp.ones(3)).findings
    assert "This branch returns `x.sum()`" in found.message


def test_an_ordinary_error_has_no_explanation():
    assert explain(raised_by("1 / 0")) is None
    assert explain(ValueError()) is None


def test_explain_wants_an_exception():
    with pytest.raises(TypeError, match="needs an exception"):
        explain("JAX arrays are immutable")


def test_an_error_that_cannot_be_printed_is_still_reported():
    class Odd(Exception):
        def __str__(self):
            raise RuntimeError

    assert explain_error(Odd()).message == "Odd"


def test_a_faulty_explainer_does_not_hide_the_error(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(
        explaining, "KINDS", {"faulty": KINDS["other"]._replace(explainers=(lambda crash: 1 / 0,))}
    )
    assert "KeyError" in explain_error(KeyError("price")).message


def test_check_explains_an_answer_that_raises():
    answer = define(complete("def ball_speeds(v):\n    v[0] = 1\n    return v"), "ball_speeds")
    message = check("ball_speeds", answer).message
    assert "    v[0] = 1" in message and "`v = v.at[0].set(1)`" in message


def test_trying_a_fix_runs_none_of_the_users_code_and_changes_nothing():
    calls, queue = [], [1.0, 2.0, 3.0]

    def noted():
        calls.append(1)
        return 1.0

    def first(x):
        x[0] = noted()

    def second(x):
        x[0] = queue.pop()

    for write in (first, second):
        with pytest.raises(TypeError) as caught:
            write(jnp.zeros(2))
        assert explain(caught.value).kind == "item-assignment"
    assert (calls, queue) == ([1], [1.0, 2.0])
