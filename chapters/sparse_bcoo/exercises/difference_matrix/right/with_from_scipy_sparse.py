import scipy.sparse
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    return BCOO.from_scipy_sparse(scipy.sparse.diags_array([-1.0, 1.0], offsets=[0, 1], shape=(n - 1, n)))
