import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from jax.experimental.sparse import BCOO, BCSR

from jaxbook.chapters.sparse_bcoo import pack_rows
from jaxbook.programs import count_traces

pytestmark = pytest.mark.once

A = np.array([[0, 1, 0, 2], [0, 0, 0, 0], [3, 4, 5, 0]], np.float32)


@given(st.integers(0, 6), st.integers(0, 40), st.floats(0, 1), st.integers(0, 2**32 - 1))
def test_products_agree_with_numpy(m, n, density, seed):
    rng = np.random.default_rng(seed)
    dense, x = rng.normal(size=(m, n)) * (rng.random((m, n)) < density), rng.normal(size=n)
    np.testing.assert_allclose(pack_rows(scipy.sparse.coo_array(dense)) @ x, dense @ x, atol=1e-5)


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: BCOO.fromdense(a, nse=8),
        lambda a: BCOO.fromdense(a / 2) + BCOO.fromdense(a / 2),
        lambda a: BCOO.fromdense(a, n_batch=1),
        BCSR.fromdense,
        scipy.sparse.csc_matrix,
    ],
    ids=["padding", "duplicates", "batched", "BCSR", "SciPy"],
)
def test_every_format_is_packed(convert):
    np.testing.assert_array_equal(pack_rows(convert(A)) @ np.eye(4), A)


def test_works_under_jit_vmap_and_grad():
    packed, xs = pack_rows(BCOO.fromdense(A)), jnp.arange(8.0).reshape(2, 4)
    counted = count_traces(lambda matrix, x: matrix @ x)
    np.testing.assert_array_equal(jax.vmap(lambda x: packed @ x)(xs), np.asarray(xs) @ A.T)
    np.testing.assert_array_equal(jax.grad(lambda x: (packed @ x).sum())(xs[0]), A.sum(axis=0))
    jitted = jax.jit(counted)
    np.testing.assert_array_equal(jitted(pack_rows(BCOO.fromdense(2 * A)), xs[0]), 2 * jitted(packed, xs[0]))
    assert counted.traces == 1


def test_an_infinite_entry_reaches_only_the_rows_that_use_it():
    assert (pack_rows(BCOO.fromdense(A)) @ [np.inf, 1, 1, 1]).tolist() == [3, 0, np.inf]


def test_one_long_row_does_not_pad_the_others():
    star = scipy.sparse.eye_array(2000).tolil()
    star[0] = 1
    assert pack_rows(star).data.size <= 2 * star.nnz


def test_integers_are_not_wrapped_and_booleans_count_as_one():
    with pytest.raises(ValueError, match="do not fit in int32"):
        pack_rows(scipy.sparse.csr_array([[3_000_000_000, 1]]))
    assert (pack_rows(scipy.sparse.csr_array(A > 0)) @ np.ones(4, bool)).tolist() == [2, 0, 3]


def test_bad_input_is_named():
    matrix = BCOO.fromdense(A)
    with pytest.raises(ValueError, match=r"shape \(3, 4\) multiplies a vector \(4,\).*got shape \(3,\)"):
        pack_rows(matrix) @ np.ones(3)
    with pytest.raises(TypeError, match="got ndarray"):
        pack_rows(A)
    with pytest.raises(TypeError, match="Pack it outside jit"):
        jax.jit(pack_rows)(matrix)
    with pytest.raises(ValueError, match="Expected a matrix"):
        pack_rows(scipy.sparse.coo_array(np.ones(3)))
