import copy
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxbook.chapters.pytrees import (
    is_container,
    map_leaves,
    map_reduce,
    reduce,
    reduce_leaves,
    traverse,
    zip_leaves,
)


class Point(NamedTuple):
    y: Any
    x: Any


@jax.tree_util.register_dataclass
@dataclass
class Labelled:
    value: Any
    label: str = field(metadata={"static": True})


@dataclass
class Bag:
    items: list


jax.tree_util.register_pytree_node(Bag, lambda bag: (bag.items, None), lambda _, items: Bag(list(items)))


def containers(children):
    lists = st.lists(children, max_size=3)
    dicts = st.dictionaries(st.sampled_from("cab"), children)
    return st.one_of(
        st.none(),
        lists,
        lists.map(tuple),
        lists.map(Bag),
        dicts,
        dicts.map(OrderedDict),
        dicts.map(lambda items: defaultdict(list, items)),
        st.builds(Point, children, children),
        st.builds(Labelled, children, st.sampled_from("pq")),
    )


trees = st.recursive(st.integers(-9, 9), containers, max_leaves=12)
many = settings(max_examples=100)

# Each container, its children in order, and what it becomes when they are replaced by 0, 1, ….
ONE_LEVEL = [
    ((7, (8, 9)), [7, (8, 9)], (0, 1)),
    ([None, []], [None, []], [0, 1]),
    ({"b": 7, "a": [8]}, [[8], 7], {"a": 0, "b": 1}),
    (OrderedDict(b=7, a=[8]), [7, [8]], OrderedDict(b=0, a=1)),
    (defaultdict(list, b=7, a=8), [8, 7], defaultdict(list, a=0, b=1)),
    (Point(7, Point(8, 9)), [7, Point(8, 9)], Point(0, 1)),
    (Labelled({"a": 7}, "p"), [{"a": 7}], Labelled(0, "p")),
    (Bag([7, Bag([8])]), [7, Bag([8])], Bag([0, 1])),
    (((),), [()], (0,)),
    *[(empty, [], empty) for empty in (None, (), [], {}, OrderedDict(), Bag([]))],
]


def assert_same(actual, expected):
    assert jax.tree.structure(actual) == jax.tree.structure(expected)
    assert actual == expected


@pytest.mark.parametrize(("container", "children", "numbered"), ONE_LEVEL, ids=repr)
def test_traverse_and_reduce_see_one_level(container, children, numbered):
    original = copy.deepcopy(container)
    replaced, seen = traverse(container, [], lambda child, seen: (len(seen), [*seen, child]))
    assert_same(replaced, numbered)
    assert seen == children == reduce(container, [], lambda child, seen: [*seen, child])
    assert container == original


@many
@given(trees)
def test_map_agrees_with_jax(tree):
    assert_same(map_leaves(tree, lambda x: [x, x * x]), jax.tree.map(lambda x: [x, x * x], tree))


@many
@given(trees)
def test_reduce_agrees_with_jax(tree):
    expected = jax.tree.reduce(lambda seen, leaf: [*seen, leaf], tree, [])
    assert reduce_leaves(tree, [], lambda leaf, seen: [*seen, leaf]) == expected


@many
@given(trees)
def test_map_reduce_gives_numpys_running_totals(tree):
    leaves, structure = jax.tree.flatten(tree)
    totals, total = map_reduce(tree, 0, lambda leaf, total: (total + leaf, total + leaf))
    assert_same(totals, jax.tree.unflatten(structure, np.cumsum(leaves).tolist()))
    assert total == sum(leaves)


@many
@given(trees, st.integers(0, 2))
def test_zip_agrees_with_jax(tree, extra):
    others = [jax.tree.map(lambda x, n=n: f"{n}:{x}", tree) for n in range(extra)]
    assert_same(zip_leaves(tree, *others), jax.tree.map(lambda *leaves: leaves, tree, *others))


@many
@given(trees, trees)
def test_zip_refuses_exactly_the_unequal_structures(first, second):
    if jax.tree.structure(first) == jax.tree.structure(second):
        assert len(jax.tree.leaves(zip_leaves(first, second))) == 2 * len(jax.tree.leaves(first))
    else:
        with pytest.raises(ValueError, match="one structure"):
            zip_leaves(first, second)


@pytest.mark.parametrize(
    ("first", "second", "place"),
    [
        ([1], (1,), "the root"),
        ({"a": [1, 2]}, {"a": [1, [2]]}, "['a'][1]"),
        ({"a": 1}, {"a": None}, "['a']"),
        (Point(1, Labelled(1, "p")), Point(1, Labelled(1, "q")), ".x"),
        ([OrderedDict(a=1, b=2)], [OrderedDict(b=2, a=1)], "[0]"),
    ],
)
def test_zip_says_where_the_trees_differ(first, second, place):
    with pytest.raises(ValueError) as error:
        zip_leaves(first, first, second)
    assert f"at {place} tree 0" in str(error.value) and "tree 2" in str(error.value)


def test_works_under_jit_vmap_and_grad():
    def squares(tree):
        return reduce_leaves(map_leaves(tree, jnp.square), 0.0, jnp.add)

    xs, ys = np.array([1.0, 2.0]), np.array([3.0, -4.0])
    values, slopes = jax.jit(jax.vmap(jax.value_and_grad(squares)))(Labelled(Point(xs, [ys, None]), "p"))
    np.testing.assert_allclose(values, xs**2 + ys**2)
    np.testing.assert_allclose(jax.tree.leaves(slopes), [2 * xs, 2 * ys])
    assert slopes.label == "p"


@pytest.mark.parametrize("leaf", [3, "ab", {1, 2}, np.ones(2), type("Subclass", (dict,), {})(a=1)], ids=repr)
@pytest.mark.parametrize("operation", [traverse, reduce])
def test_a_leaf_has_no_level_to_open(operation, leaf):
    assert not is_container(leaf)
    with pytest.raises(TypeError, match="which is a leaf"):
        operation(leaf, 0, lambda child, acc: (child, acc))


@pytest.mark.parametrize("operation", [traverse, reduce, map_reduce, reduce_leaves, map_leaves])
def test_the_function_must_come_last(operation):
    args = (abs, [1]) if operation is map_leaves else (max, [1], 0)
    with pytest.raises(TypeError, match="the function last"):
        operation(*args)


@pytest.mark.parametrize("result", [np.ones(2), [1, 2], (1, 2, 3), None], ids=repr)
@pytest.mark.parametrize(("operation", "tree"), [(traverse, [1]), (map_reduce, [[1]]), (map_reduce, 1)])
def test_the_function_must_return_a_pair(operation, tree, result):
    with pytest.raises(TypeError, match="must return a pair"):
        operation(tree, 0, lambda child, acc: result)
