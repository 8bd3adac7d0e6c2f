import collections
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxbook import check, solution
from jaxbook.chapters.jit_static_classes import cache_key, explain_miss
from jaxbook.checking.catalogue import find_exercise
from jaxbook.checking.snippets import define
from jaxbook.programs import count_traces


@dataclass(frozen=True)
class Options:
    value: object


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Node:
    data: object
    option: object = field(default=0, metadata={"static": True})


class Point(NamedTuple):
    x: object
    y: object


class Plain:
    pass


def f(option, tree):
    return 0


def key(option, tree):
    return cache_key(f, option, tree, static_argnums=0)


# Small pools, so that calls often share a key. Equal values of different types, and equal hashes, are here.
options = st.sampled_from([1, 1.0, True, -1, -2, "a", None, (1,), (1.0,), Plain(), Plain()])
statics = options | st.builds(Options, options)
leaves = st.sampled_from(
    [1, 2, 1.0, 2.0, True, np.float32(1), np.float64(2), np.ones(2), np.zeros(2, "float32"), np.ones(2, int)]
)
trees = st.recursive(
    leaves | st.none(),
    lambda child: st.one_of(
        st.lists(child, max_size=2),
        st.tuples(child, child),
        st.builds(Point, child, child),
        st.dictionaries(st.sampled_from("ab"), child),
        st.builds(Node, child, options),
    ),
    max_leaves=3,
)


def assert_agrees_with_jit(calls):
    counted = count_traces(f)
    fast = jax.jit(counted, static_argnums=0)
    seen = []
    for call in calls:
        fast.trace(*call)
        new = key(*call)
        assert all(bool(explain_miss(old, new)) == (old != new) for old in seen)
        seen.append(new)
        assert len(set(seen)) == counted.traces, call


@settings(max_examples=40)
@given(st.lists(trees, min_size=8, max_size=12))
def test_keys_of_traced_arguments_count_the_real_traces(arguments):
    assert_agrees_with_jit([(0, tree) for tree in arguments])


@settings(max_examples=40)
@given(st.lists(statics, min_size=8, max_size=12))
def test_keys_of_static_arguments_count_the_real_traces(arguments):
    assert_agrees_with_jit([(option, 1.0) for option in arguments])


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ((0, np.ones(2)), (0, jax.ShapeDtypeStruct((2,), "float32")), None),
        ((Options(1), 0), (Options(1.0), 5), None),
        ((0, Node(1.0, 1)), (0, Node(2.0, True)), None),
        ((0, {"a": 1, "b": 2}), (0, {"b": 1, "a": 2}), None),
        ((1, 0), (1.0, 0), "changed type from int to float"),
        ((-1, 0), (-2, 0), "`option` is static, and changed from -1 to -2"),
        ((Plain(), 0), (Plain(), 0), "compares by identity"),
        ((0, 1.0), (0, np.float32(1)), "from weak float32[] to float32[]"),
        ((0, {"a": Node(np.ones(2))}), (0, {"a": Node(np.ones(3))}), "`tree['a'].data` changed"),
        ((0, [Node(1, "x")]), (0, [Node(1, "y")]), "static fields of Node changed from ('x',) to ('y',)"),
        ((0, {"a": 1}), (0, {"b": 1}), "keys of dict changed"),
        ((0, [1, 2]), (0, (1, 2)), "structure of `tree`"),
        ((0, [1]), (0, [1, 2]), "structure of `tree`"),
        ((0, [1, {"a": 1}]), (0, [{"b": 1}, 1]), "structure of `tree`"),
        ((0, Point(1, 2)), (0, collections.namedtuple("Point", "x y")(1, 2)), "redefined"),
    ],
)
def test_the_reason_is_named(first, second, reason):
    reasons = explain_miss(key(*first), key(*second))
    assert [reason in each for each in reasons] == ([True] if reason else [])
    assert_agrees_with_jit([first, second])


def test_a_new_function_misses_and_a_new_jit_of_the_same_one_does_not():
    counted = count_traces(f)
    functions = [counted, counted, partial(counted), partial(counted)]
    for fn in functions:
        jax.jit(fn)(0, 1.0)
    keys = [cache_key(fn, 0, 1.0) for fn in functions]
    assert len(set(keys)) == counted.traces == 3
    assert "function is a different object" in explain_miss(*keys[2:])[0]


def test_calls_of_different_forms():
    assert cache_key(f, 0, 1, static_argnums=[-2]) == key(0, 1)
    assert explain_miss(key(0, 1), cache_key(f, 0, 1)) == ["`option` is static in only one of the calls."]
    assert "from 1 to 2" in explain_miss(cache_key(max, 1), cache_key(max, 1, 2))[0]
    assert "`args[0]`" in explain_miss(cache_key(max, 1), cache_key(max, 1.0))[0]


def test_a_tracer_has_the_key_of_the_array_that_it_stands_for():
    keys = []
    jax.vmap(lambda row: keys.append(key(0, row)))(jnp.ones((2, 3)))
    jax.jit(lambda row: keys.append(key(0, row)))(jnp.ones(3))
    assert keys == [key(0, jnp.ones(3))] * 2


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: key([1], 0), ValueError, "`option` is static, but cannot be hashed"),
        (lambda: key(0, {"a": Plain()}), TypeError, r"`tree\['a'\]` is a leaf of type Plain"),
        (lambda: key(0, [Node(1, np.ones(2))]), ValueError, "array in a static field of Node"),
        (lambda: cache_key(f, 0, static_argnums=1), ValueError, "among the 1 arguments"),
        (lambda: cache_key(f, 0, static_argnums="option"), ValueError, "must be positions"),
        (lambda: cache_key(1.0), TypeError, "function first"),
        (lambda: explain_miss((1,), (2,)), TypeError, "results of cache_key"),
    ],
)
def test_bad_input_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Track", "Scaler", "Sensor", "Tyre", "TripMeter"])
def test_a_class_keeps_its_verdict_when_checked_twice_or_redefined(name):
    right, untouched = define(solution(name).code, name), define(find_exercise(name).starter, name)
    verdicts = [check(name, answer).status for answer in (untouched, right, right, untouched)]
    assert verdicts == ["not started", "passed", "passed", "not started"]


@pytest.mark.slow
def test_a_class_is_judged_afresh_after_it_is_registered_or_patched():
    plain = solution("Scaler").other_way.partition("jax.tree_util.register_pytree_node")[0]
    scaler = define(plain, "Scaler")
    assert check("Scaler", scaler).status == "failed"
    assert not jax.tree_util.is_tree_node(scaler)
    jax.tree_util.register_dataclass(scaler, data_fields=["factor"], meta_fields=["mode"])
    assert check("Scaler", scaler).passed
    scaler.apply = lambda self, x: x * self.factor
    assert check("Scaler", scaler).status == "failed"
