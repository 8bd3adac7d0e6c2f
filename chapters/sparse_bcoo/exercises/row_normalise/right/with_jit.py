import jax
from jax.experimental.sparse import BCOO


@jax.jit
def row_normalise(matrix):
    merged = matrix.sum_duplicates(nse=matrix.nse)
    rows = merged.indices[:, 0]
    sums = jax.ops.segment_sum(merged.data, rows, matrix.shape[0])
    return BCOO((merged.data / sums[rows], merged.indices), shape=matrix.shape)
