"""The graph helpers, against dense NumPy, SciPy and closed forms."""

import math
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import spsolve

from jaxbook.chapters.road_network import effective_resistance, laplacian, pagerank
from jaxbook.checking import floats, ints
from jaxbook.data import load_roads
from jaxbook.programs import measure_jaxpr

pytestmark = pytest.mark.once

# Nodes 0 to 4 are joined, with a repeated edge and a loop. Nodes 5 and 6 are an island, and 7 is alone.
EDGES = np.array([[0, 1], [2, 1], [0, 2], [2, 3], [1, 0], [3, 3], [3, 4], [5, 6]])
WEIGHTS = np.array([1.0, 2.0, 0.5, 4.0, 0.25, 3.0, 1.5, 1.0])
N = 8


def adjacency(edges, n, weights):
    one_way = scipy.sparse.coo_array((weights, edges.T), shape=(n, n))
    return (one_way + one_way.T).tocsr()


def exact_resistance(edges, n, source, target, weights):
    """The resistance and its gradient, by a direct solve with the target held at 0."""
    graph = adjacency(edges, n, weights)
    part = csgraph.connected_components(graph)[1]
    free = np.flatnonzero((part == part[source]) & (np.arange(n) != target))
    voltages = np.zeros(n)
    voltages[free] = spsolve(csgraph.laplacian(graph).tocsr()[free][:, free], 1.0 * (free == source))
    return voltages[source], -((voltages[edges[:, 0]] - voltages[edges[:, 1]]) ** 2)


def exact_rank(weights, damping, restart, directed):
    """The walk's stationary distribution, as an eigenvector of its dense matrix."""
    links = np.zeros((N, N))
    for (tail, head), weight in zip(EDGES, weights, strict=True):
        links[tail, head] += weight
        if not directed and tail != head:
            links[head, tail] += weight
    jump = restart / restart.sum()
    walk = np.array(
        [damping * row / row.sum() + (1 - damping) * jump if row.any() else jump for row in links]
    )
    values, vectors = np.linalg.eig(walk.T)
    rank = vectors[:, values.real.argmax()].real
    return rank / rank.sum()


def test_laplacian_matches_scipy_with_and_without_jit():
    expected = csgraph.laplacian(adjacency(EDGES, N, WEIGHTS)).toarray()
    for build in (laplacian, jax.jit(laplacian, static_argnums=1)):
        np.testing.assert_allclose(build(EDGES, N, WEIGHTS).todense(), expected, rtol=1e-6)


def test_laplacian_is_differentiable_in_its_weights():
    x = np.arange(N) ** 2.0
    slopes = jax.grad(lambda weights: jnp.sum(x * (laplacian(EDGES, N, weights) @ x)))(WEIGHTS)
    np.testing.assert_allclose(slopes, np.diff(x[EDGES])[:, 0] ** 2, rtol=1e-5)


def test_a_graph_may_have_no_edges():
    assert not laplacian([], 2).todense().any()
    assert pagerank([], 2).tolist() == [0.5, 0.5]
    assert effective_resistance([], 2, 0, 1) == math.inf


@pytest.mark.parametrize(("damping", "directed"), [(0.85, False), (0.99, True), (0.0, True)])
def test_pagerank_is_the_stationary_distribution(damping, directed):
    restart = np.arange(N) % 3
    rank = pagerank(EDGES, N, WEIGHTS, damping=damping, restart=restart, directed=directed)
    np.testing.assert_allclose(rank, exact_rank(WEIGHTS, damping, restart, directed), rtol=1e-4, atol=1e-7)


def test_pagerank_has_the_gradient_of_finite_differences():
    def exact(weights):
        return exact_rank(weights, 0.85, np.ones(N), True)[2]

    expected = [
        (exact(WEIGHTS + nudge) - exact(WEIGHTS - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(len(EDGES))
    ]
    slopes = jax.jit(jax.grad(lambda weights: pagerank(EDGES, N, weights, directed=True)[2]))(WEIGHTS)
    np.testing.assert_allclose(slopes, expected, atol=1e-6)


def test_resistance_between_every_pair():
    inverse = np.linalg.pinv(csgraph.laplacian(adjacency(EDGES, N, WEIGHTS)).toarray())
    expected = np.diag(inverse)[:, None] + np.diag(inverse) - 2 * inverse
    part = np.array([0, 0, 0, 0, 0, 1, 1, 2])
    expected[part[:, None] != part] = np.inf
    between = jax.vmap(lambda source, target: effective_resistance(EDGES, N, source, target, WEIGHTS))
    np.testing.assert_allclose(
        between(*np.indices((N, N)).reshape(2, -1)), expected.ravel(), rtol=1e-4, atol=1e-9
    )


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_resistances_in_series_add_up_in_any_unit(scale):
    lengths = np.random.default_rng(0).uniform(0.1, 10, 3000) * scale
    chain = np.stack([np.arange(3000), np.arange(1, 3001)], axis=1)
    assert effective_resistance(chain, 3001, 0, 3000, 1 / lengths) == pytest.approx(
        lengths.sum(), rel=1e-4, abs=0
    )


@pytest.mark.parametrize(("x64", "tol"), [(False, 1e-3), (True, 1e-8)])
def test_resistance_and_currents_on_the_roads(x64, tol):
    positions, edges, _ = load_roads()
    weights = 1 / np.maximum(np.linalg.norm(positions[edges[:, 0]] - positions[edges[:, 1]], axis=1), 1e-3)
    graph = edges, len(positions), 424, 367
    expected, expected_slopes = exact_resistance(*graph, weights)
    with jax.enable_x64(x64):
        result, slopes = jax.value_and_grad(partial(effective_resistance, *graph))(weights)
    assert float(result) == pytest.approx(expected, rel=tol)
    np.testing.assert_allclose(
        weights * np.sqrt(-np.asarray(slopes)), weights * np.sqrt(-expected_slopes), atol=tol
    )


def test_widely_spread_weights_give_the_right_answer_or_nan():
    rng = np.random.default_rng(1)
    edges = np.concatenate(
        [np.stack([np.arange(59), np.arange(1, 60)], axis=1), rng.integers(0, 60, (25, 2))]
    )
    spreads = np.repeat([1, 2, 4, 6], 10)
    weights = 10 ** (spreads[:, None] * rng.uniform(-1, 1, (len(spreads), len(edges))))
    results = np.asarray(jax.vmap(partial(effective_resistance, edges, 60, 0, 59))(weights))
    expected = np.array([exact_resistance(edges, 60, 0, 59, row)[0] for row in weights])
    solved = ~np.isnan(results)
    assert solved[spreads <= 2].all()
    np.testing.assert_allclose(results[solved], expected[solved], rtol=1e-3)


def test_the_slope_of_a_closed_edge_is_that_of_opening_it():
    edges = np.array([[0, 1], [1, 2], [0, 2], [2, 3]])
    for differentiate in (jax.grad, jax.jacfwd):
        slopes = differentiate(partial(effective_resistance, edges, 4, 0, 2))(jnp.array([1.0, 1, 0, 0]))
        np.testing.assert_allclose(slopes, [-1, -1, -4, 0], rtol=1e-4)


def test_closing_the_only_route_gives_infinity_and_no_gradient():
    closed = np.where(np.arange(len(EDGES)) == 3, 0, WEIGHTS)
    result, slopes = jax.value_and_grad(partial(effective_resistance, EDGES, N, 0, 4))(closed)
    assert result == math.inf and np.isnan(slopes).all()


def test_an_unfinished_solve_is_an_error_or_nan():
    hurried = partial(effective_resistance, EDGES, N, 0, 4, max_steps=2)
    with pytest.raises(RuntimeError, match="max_steps = 2"):
        hurried(WEIGHTS)
    result, slopes = jax.jit(jax.value_and_grad(hurried))(WEIGHTS)
    assert np.isnan(result) and np.isnan(slopes).all()


def test_a_second_derivative_is_refused():
    with pytest.raises(NotImplementedError, match="first derivatives only"):
        jax.hessian(partial(effective_resistance, EDGES, N, 0, 4))(WEIGHTS)


RESULTS = {
    "laplacian": lambda edges, n, weights: (laplacian(edges, n, weights) @ jnp.arange(float(n)))[0],
    "pagerank": lambda edges, n, weights: pagerank(edges, n, weights)[0],
    "effective_resistance": lambda edges, n, weights: effective_resistance(edges, n, 0, 1, weights),
}
each_helper = pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)


@each_helper
def test_nothing_is_dense_even_in_the_gradient(result):
    n, m = 100_000, 200_000
    program = measure_jaxpr(jax.grad(lambda weights, edges: result(edges, n, weights)), floats(m), ints(m, 2))
    assert math.prod(program.largest) <= 2 * (n + 2 * m)


@each_helper
def test_bad_values_are_an_error_or_nan(result):
    compiled = jax.jit(result, static_argnums=1)
    for node, weight, message in [
        (3, 1.0, "node 3, but the nodes are 0 to 2"),
        (-1, 1.0, "node -1"),
        (2, -1.0, "edge 1 has -1.0"),
        (2, np.inf, "edge 1 has inf"),
        (2, np.nan, "edge 1 has nan"),
    ]:
        graph = np.array([[0, 1], [1, node]]), 3, np.array([1.0, weight])
        with pytest.raises(ValueError, match=message):
            result(*graph)
        assert np.isnan(compiled(*graph))


def test_a_traced_end_outside_the_graph_gives_nan():
    assert np.isnan(jax.vmap(partial(effective_resistance, EDGES, N, 0))(jnp.array([-7, N]))).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: laplacian(EDGES.T, N), ValueError, r"shape \(m, 2\)"),
        (lambda: laplacian(EDGES * 1.0, N), TypeError, "integers"),
        (lambda: laplacian(EDGES, N, WEIGHTS[1:]), ValueError, "one for each edge"),
        (lambda: jax.jit(laplacian)(EDGES, N), TypeError, "n must be static"),
        (lambda: pagerank(EDGES, N, damping=1), ValueError, "less than 1"),
        (lambda: jax.jit(lambda d: pagerank(EDGES, N, damping=d))(0.5), TypeError, "damping must be static"),
        (lambda: pagerank(EDGES, N, restart=np.zeros(N)), ValueError, "nowhere to jump"),
        (lambda: pagerank(EDGES, N, restart=[1, 2]), ValueError, "one for each node"),
        (lambda: effective_resistance(EDGES, N, 0, N), ValueError, "`target` names node 8"),
        (lambda: effective_resistance(EDGES, N, [0, 1], 2), ValueError, "one node"),
        (lambda: effective_resistance(EDGES, N, 0, 1, tol=0), ValueError, "between 0 and 1"),
    ],
)
def test_bad_arguments_are_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()
