import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.sparse
from hypothesis import example, given
from hypothesis import strategies as st
from jax.experimental.sparse import BCOO, BCSR

from jaxbook.chapters.sparse_bcoo import from_triples, padding_mask, stored_bytes, to_scipy
from jaxbook.chapters.sparse_bcoo.figures import break_even

# Few positions and small whole numbers, so that duplicates and exact cancellations are common.
shapes = st.tuples(st.integers(1, 4), st.integers(1, 4))
counts, seeds = st.sampled_from([0, 1, 12]), st.integers(0, 2**32 - 1)
DENSE = np.array([[0, 1, 0, 2], [0, 0, 0, 0], [3, 0, 4, 5]], np.float32)


def triples(shape, count, rng):
    rows, columns = rng.integers(shape, size=(count, 2)).T
    return rows, columns, rng.integers(-2, 3, count).astype(np.float32)


@given(shapes, counts, seeds)
def test_from_triples_agrees_with_scipy(shape, count, seed):
    rows, columns, values = triples(shape, count, np.random.default_rng(seed))
    matrix = from_triples(rows, columns, values, shape)
    expected = scipy.sparse.coo_array((values, (rows, columns)), shape=shape)
    np.testing.assert_array_equal(matrix.todense(), expected.toarray())
    assert matrix.nse == count


@given(shapes, counts, st.sampled_from([0, 4]), seeds)
@example((2, 3), 0, 4, 0)
def test_to_scipy_drops_padding_and_sums_duplicates(shape, count, padding, seed):
    rng = np.random.default_rng(seed)
    rows, columns, values = triples(shape, count, rng)
    m, n = shape
    outside = np.array([[m, n], [0, n], [m + 3, 0], [-m - 1, 0]])[:padding]
    inside = np.stack([rows, columns], axis=1) - rng.integers(2, size=(count, 2)) * shape
    order = rng.permutation(count + padding)
    data, indices = np.append(values, np.full(padding, np.nan)), np.concatenate([inside, outside])
    matrix = BCOO((data[order], indices[order]), shape=shape)

    expected = scipy.sparse.coo_array((values, (rows, columns)), shape=shape).toarray()
    copy = to_scipy(matrix)
    np.testing.assert_array_equal(copy.toarray(), expected)
    np.testing.assert_array_equal(matrix.todense(), expected)
    assert copy.nnz == np.count_nonzero(expected) and copy.has_canonical_format
    np.testing.assert_array_equal(padding_mask(matrix), order >= count)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (2, 0), (2, 3)])
def test_an_empty_matrix_makes_the_round_trip(shape):
    matrix = from_triples([], [], [], shape)
    assert (to_scipy(matrix).shape, to_scipy(matrix).nnz, stored_bytes(matrix)) == (shape, 0, 0)


@pytest.mark.parametrize(
    ("kind", "layout"),
    [(BCOO, {"n_batch": 1}), (BCOO, {"n_dense": 1}), (BCOO, {"n_batch": 2}), (BCSR, {}), (BCSR, {"nse": 8})],
)
def test_to_scipy_reads_every_layout(kind, layout):
    copy = to_scipy(kind.fromdense(DENSE, **layout))
    np.testing.assert_array_equal(copy.toarray(), DENSE)
    assert copy.nnz == 5


def test_to_scipy_repeats_indices_that_a_batch_shares():
    matrix = BCOO((jnp.array([[1.0], [2.0]]), jnp.array([[[2]]])), shape=(2, 3))
    np.testing.assert_array_equal(to_scipy(matrix).toarray(), [[0, 0, 1], [0, 0, 2]])


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "int32", "complex64", "bool"])
def test_to_scipy_keeps_the_values_of_any_dtype(dtype):
    matrix = from_triples([0, 1], [1, 0], jnp.ones(2, dtype), (2, 2))
    np.testing.assert_array_equal(to_scipy(matrix).toarray(), [[0, 1], [1, 0]])


def test_a_matrix_with_more_positions_than_int32_can_count():
    copy = to_scipy(from_triples([99_999], [2**31 - 2], 7.0, (100_000, 2**31 - 1)))
    assert copy[99_999, 2**31 - 2] == 7


def test_the_values_of_from_triples_may_be_traced():
    def total(values):
        return (from_triples([0, 1, 0], [2, 0, 2], values, (2, 3)) @ jnp.array([1.0, 10, 100])).sum()

    np.testing.assert_allclose(jax.jit(jax.grad(total))(jnp.ones(3)), [100, 1, 100])
    np.testing.assert_allclose(jax.vmap(total)(jnp.eye(3)), [100, 1, 100])


def test_padding_mask_of_a_batch():
    batch = BCOO.fromdense(DENSE, n_batch=1)
    expected = np.arange(3) >= np.count_nonzero(DENSE, axis=1)[:, None]
    np.testing.assert_array_equal(jax.jit(padding_mask)(batch), expected)
    np.testing.assert_array_equal(jax.vmap(padding_mask)(batch), expected)


@given(shapes, counts, seeds)
def test_stored_bytes_agrees_with_scipy(shape, count, seed):
    rows, columns, values = triples(shape, count, np.random.default_rng(seed))
    coo = scipy.sparse.coo_array((values, (rows.astype("int32"), columns.astype("int32"))), shape=shape)
    csr = coo.tocsr()
    assert stored_bytes(BCOO.from_scipy_sparse(coo)) == coo.data.nbytes + coo.row.nbytes + coo.col.nbytes
    assert stored_bytes(BCSR.from_scipy_sparse(csr)) == sum(
        part.nbytes for part in (csr.data, csr.indices, csr.indptr)
    )
    assert stored_bytes(coo.toarray()) == coo.toarray().nbytes


def test_stored_bytes_needs_no_values():
    matrix = from_triples([0], [0], np.float32(1), (10**6, 10**6))
    assert stored_bytes(jax.eval_shape(matrix.todense)) == 4 * 10**12
    assert jax.jit(stored_bytes)(matrix) == 12


@pytest.mark.parametrize(
    ("rows", "columns", "values", "shape", "error", "cause"),
    [
        ([0, 2], [0, 0], 1.0, (2, 3), ValueError, r"rows\[1\] is 2"),
        ([0, 1], [-1, 0], 1.0, (2, 3), ValueError, r"columns\[0\] is -1"),
        ([2**32], [0], 1.0, (2, 3), ValueError, "is 4294967296"),
        ([0.5], [0], 1.0, (2, 3), TypeError, "integers"),
        ([[0]], [0], 1.0, (2, 3), ValueError, r"shape \(nse,\)"),
        ([0, 1], [0], 1.0, (2, 3), ValueError, "for each entry"),
        ([0, 1], [0, 1], [1.0], (2, 3), ValueError, "for each entry"),
        ([0], [0], 1.0, (2, 3, 4), ValueError, r"shape \(m, n\)"),
        ([0], [0], 1.0, (2, 2**31), ValueError, r"shape \(m, n\)"),
    ],
)
def test_bad_triples_are_named(rows, columns, values, shape, error, cause):
    with pytest.raises(error, match=cause):
        from_triples(rows, columns, values, shape)


def test_what_needs_values_says_so_under_jit():
    with pytest.raises(TypeError, match="`rows` is traced"):
        jax.jit(lambda rows: from_triples(rows, [0], 1.0, (2, 2)))(jnp.array([1]))
    with pytest.raises(TypeError, match="matrix is traced"):
        jax.jit(to_scipy)(BCOO.fromdense(DENSE))


def test_the_wrong_kind_of_matrix_is_named():
    for helper in (to_scipy, padding_mask, stored_bytes):
        with pytest.raises(TypeError, match="got csr_array"):
            helper(scipy.sparse.csr_array(DENSE))
    with pytest.raises(ValueError, match="Expected a matrix"):
        to_scipy(BCOO.fromdense(DENSE[None]))


def test_break_even_is_where_the_sparse_cost_last_rises_past_the_dense():
    densities, dense = [0.001, 0.01, 0.1, 1], [4, 4, 4, 4]
    assert break_even(densities, [0.012, 0.12, 1.2, 12], dense) == pytest.approx(1 / 3)
    assert break_even(densities, [1, 5, 2, 8], dense) == pytest.approx(0.1**0.5)
    assert break_even(densities, [1, 1, 2, 3], dense) is None
    assert break_even(densities, [5, 6, 7, 8], dense) is None
